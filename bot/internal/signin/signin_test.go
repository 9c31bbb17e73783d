package signin

import (
	"errors"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"tickler/config"
	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

// line is a way to the stand-in that can be cut.
type line struct {
	server   *standin.Server
	requests int
	downFor  int // requests
	status   int // while down; 0 refuses the connection
}

func (l *line) RoundTrip(r *http.Request) (*http.Response, error) {
	l.requests++
	if l.downFor--; l.downFor < 0 {
		return l.server.Transport().RoundTrip(r)
	}
	if l.status == 0 {
		return nil, syscall.ECONNREFUSED
	}
	return &http.Response{StatusCode: l.status, Body: http.NoBody}, nil
}

func setUp(t *testing.T, options standin.Options) (*line, config.Config) {
	server := standin.New(options)
	account := server.AddUser(standin.User{ID: "bot", Password: "hunter2"})
	return &line{server: server}, config.Config{
		DataDir:   t.TempDir() + "/data",
		Nextcloud: config.Nextcloud{URL: account.URL, User: account.User, AppPassword: "hunter2"},
	}
}

func (l *line) connect(t *testing.T, c config.Config) (waits int, err error) {
	_, err = Connect(t.Context(), c, l, func(error) { waits++ })
	if err != nil && strings.Contains(err.Error(), "hunter") {
		t.Errorf("a secret in %q", err)
	}
	return waits, err
}

func TestOutageOrWrongAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, c := setUp(t, standin.Options{})
		for _, step := range []struct {
			name, path string
			status     int
			want       error // nil: it waits, and signs in
		}{
			{"refused, never worked", "", 0, nextcloud.ErrUnavailable},
			{"404, never worked", "", 404, nextcloud.ErrNotNextcloud},
			{"503, never worked", "", 503, nil},
			{"refused, has worked", "", 0, nil},
			{"a proxy's 404, has worked", "", 404, nil},
			{"throttled, has worked", "", 429, nil},
			{"refused at a new address", "/typo", 0, nextcloud.ErrUnavailable},
		} {
			l.downFor, l.status = 20, step.status
			changed := c
			changed.Nextcloud.URL += step.path
			if waits, err := l.connect(t, changed); !errors.Is(err, step.want) || (waits == 20) != (step.want == nil) {
				t.Errorf("%s: got %v after %d waits", step.name, err, waits)
			}
		}
	})
}

func TestPausesBetweenAttempts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, c := setUp(t, standin.Options{})
		// The first failure has the given status, and the others are 503.
		waited := func(failures, firstStatus int) time.Duration {
			l.downFor, l.status = failures, firstStatus
			start := time.Now()
			if _, err := Connect(t.Context(), c, l, func(error) { l.status = 503 }); err != nil {
				t.Fatal(err)
			}
			return time.Since(start)
		}
		if got, want := waited(6, 503), (2+4+8+16+30+30)*time.Second; got != want {
			t.Errorf("an outage: waited %v, want %v", got, want)
		}
		if got, want := waited(2, 429), 5*time.Minute+30*time.Second; got != want {
			t.Errorf("throttled, then an outage: waited %v, want %v", got, want)
		}
	})
}

func TestRestartsDoNotRepeatARefusedPassword(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, right := setUp(t, standin.Options{})
		wrong := right
		wrong.Nextcloud.AppPassword = "hunter3"
		for range 3 * 60 * 6 {
			if _, err := l.connect(t, wrong); !errors.Is(err, nextcloud.ErrUnauthorized) {
				t.Fatal(err)
			}
			time.Sleep(10 * time.Second)
		}
		if l.requests != 6 { // at 0, 5, 15, 35, 75 and 135 minutes
			t.Errorf("%d failed sign-ins in three hours", l.requests)
		}
		if _, err := l.connect(t, right); err != nil {
			t.Errorf("another password is tried at once: %v", err)
		}
	})
}

func TestForgive(t *testing.T) {
	l, c := setUp(t, standin.Options{})
	l.downFor, l.status = 1, http.StatusUnauthorized
	for range 2 {
		if _, err := l.connect(t, c); !errors.Is(err, nextcloud.ErrUnauthorized) {
			t.Fatal(err)
		}
	}
	if err := ClearRefusals(c); err != nil {
		t.Fatal(err)
	}
	if _, err := l.connect(t, c); err != nil {
		t.Error(err)
	}
}

func TestNoSignInWithoutADataFolder(t *testing.T) {
	l, c := setUp(t, standin.Options{})
	c.DataDir = os.DevNull + "/data"
	if _, err := l.connect(t, c); err == nil || !strings.Contains(err.Error(), "TICKLER_DATA_DIR") || l.requests > 0 {
		t.Errorf("got %v after %d requests", err, l.requests)
	}
}

func TestWithoutTalk(t *testing.T) {
	l, c := setUp(t, standin.Options{WithoutTalk: true})
	if waits, err := l.connect(t, c); !errors.Is(err, nextcloud.ErrNoTalk) || waits > 0 {
		t.Errorf("got %v after %d waits", err, waits)
	}
}
