package daemon

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"tickler/bot"
	"tickler/bot/internal/webhook"
	"tickler/config"
	"tickler/nextcloud/standin"
)

// fakeSystemd returns a function that waits for a notification.
func fakeSystemd(t *testing.T) (await func(state string)) {
	dir, err := os.MkdirTemp("", "sd") //nolint:usetesting // t.TempDir can be too long for a socket's name
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	socket, err := new(net.ListenConfig).ListenPacket(t.Context(), "unixgram", filepath.Join(dir, "notify"))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("NOTIFY_SOCKET", socket.LocalAddr().String())
	t.Setenv("WATCHDOG_USEC", "200000")
	t.Setenv("WATCHDOG_PID", "")
	states := make(chan string, 10_000)
	t.Cleanup(func() { socket.Close() })
	go func() {
		for buffer := make([]byte, 200); ; {
			n, _, err := socket.ReadFrom(buffer)
			if err != nil {
				return
			}
			states <- string(buffer[:n])
		}
	}()
	return func(state string) {
		t.Helper()
		eventually(t, state, func() bool {
			for len(states) > 0 {
				if <-states == state {
					return true
				}
			}
			return false
		})
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("still waiting for %q", what)
		}
	}
}

func freeAddress(t *testing.T) string {
	listener, err := listen(t.Context(), "TICKLER_LISTEN", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func get(t *testing.T, url string) (int, string) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(body)
}

func TestFromMaintenanceToAReminder(t *testing.T) {
	await := fakeSystemd(t)
	server := standin.New(standin.Options{})
	server.AddUser(standin.User{ID: "bot", Password: "hunter2"})
	server.AddUser(standin.User{ID: "alice"})
	var up atomic.Bool
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if up.Load() && !strings.Contains(r.URL.Path, "user_status") { // which must do no harm
			server.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer web.Close()
	c := config.Config{
		Nextcloud: config.Nextcloud{URL: web.URL, User: "bot", AppPassword: "hunter2"},
		BotDir:    "tickler", DataDir: t.TempDir(), Zone: time.UTC, Listen: freeAddress(t),
		Log: config.Log{Format: config.LogJSON, Level: slog.LevelDebug},
	}
	c.Webhook = config.Webhook{Secret: "hunter2", Listen: freeAddress(t)}
	server.InstallBot("bot webhook", "hunter2", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: c.Webhook.Listen}))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var log bytes.Buffer
	var running errgroup.Group
	running.Go(func() error { return Run(ctx, c, &log) })

	await("READY=1\nSTATUS=Waiting for Nextcloud")
	await("WATCHDOG=1")
	if status, _ := get(t, "http://"+c.Listen+"/readyz"); status != http.StatusServiceUnavailable || Probe(ctx, c.Listen) != nil {
		t.Errorf("while waiting, /readyz is %d and /healthz %v", status, Probe(ctx, c.Listen))
	}

	if _, err := webhook.AskCalls(ctx, c.Webhook); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("while waiting, the webhook's port is not closed: %v", err)
	}

	up.Store(true)
	await("READY=1\nSTATUS=Running")
	room := server.OneToOne("alice", "bot")
	server.Say(room, "alice", "remind me in 1 second to buy a zebra")
	eventually(t, "the reminder", func() bool {
		return slices.ContainsFunc(server.Messages(room), func(m standin.Message) bool { return strings.Contains(m.Text, "Reminder: Buy a zebra") })
	})
	if status, body := get(t, "http://"+c.Listen+"/readyz"); status != http.StatusOK || Probe(ctx, c.Listen) != nil {
		t.Errorf("while running, /readyz is %q and /healthz %v", body, Probe(ctx, c.Listen))
	}
	_, metrics := get(t, "http://"+c.Listen+"/metrics")
	if !strings.Contains(metrics, `tickler_nextcloud_requests_total{method="GET",status="503"}`) {
		t.Errorf("no count of the failed requests in\n%s", metrics)
	}

	eventually(t, "a call and an avatar", func() bool {
		_, metrics := get(t, "http://"+c.Listen+"/metrics")
		return regexp.MustCompile(`tickler_webhook_calls_total [1-9]`).MatchString(metrics) && server.Profile("bot").Avatar != nil
	})
	if status, body := get(t, "http://"+c.Webhook.Listen+"/metrics"); status != http.StatusUnauthorized || body != "" {
		t.Errorf("the webhook's port answers /metrics with %d %s", status, body)
	}

	second := c
	second.Listen = ""
	if err := Run(ctx, second, io.Discard); !errors.Is(err, bot.ErrRunning) {
		t.Errorf("a second daemon: %v", err)
	}
	stop()
	if err := running.Wait(); err != nil || Probe(t.Context(), c.Listen) == nil {
		t.Errorf("it did not stop cleanly: %v", err)
	}
	for line := range strings.Lines(log.String()) {
		if !json.Valid([]byte(line)) || strings.Contains(line, "hunter2") || strings.Contains(line, "zebra") {
			t.Errorf("the log has %s", line)
		}
	}
}

type signalWriter chan struct{}

func (w signalWriter) Write(p []byte) (int, error) {
	select {
	case w <- struct{}{}:
	default:
	}
	return len(p), nil
}

func TestStuckBotIsReported(t *testing.T) {
	// Any notification would fail, and be logged in place of the fault.
	t.Setenv("NOTIFY_SOCKET", filepath.Join(t.TempDir(), "absent"))
	t.Setenv("WATCHDOG_USEC", "4000")
	t.Setenv("WATCHDOG_PID", "")
	var log bytes.Buffer
	logged := make(signalWriter, 1)
	s := &service{log: newLog(config.Log{}, io.MultiWriter(&log, logged))}
	s.bot.Store(&healthChecks{healthy: func() error { return errors.New("stuck") }})
	listener, err := listen(t.Context(), "TICKLER_LISTEN", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	var running errgroup.Group
	running.Go(func() error { return s.serve(ctx, listener, s.routes()) })
	running.Go(func() error { return s.feedWatchdog(ctx) })

	if err := Probe(ctx, listener.Addr().String()); err == nil || !strings.Contains(err.Error(), "unhealthy: stuck") {
		t.Errorf("Probe: %v", err)
	}
	<-logged
	stop()
	if err := running.Wait(); err != nil || !strings.Contains(log.String(), "error=stuck") || strings.Contains(log.String(), "systemd") {
		t.Errorf("got %v, and the log\n%s", err, &log)
	}
}

func TestAMissingMountIsNotReady(t *testing.T) {
	server := standin.New(standin.Options{})
	server.AddUser(standin.User{ID: "bot", Password: "hunter2"})
	web := httptest.NewServer(server)
	defer web.Close()
	c := config.Config{
		Nextcloud: config.Nextcloud{URL: web.URL, User: "bot", AppPassword: "hunter2", MountPath: t.TempDir()},
		BotDir:    "tickler", DataDir: t.TempDir(), Zone: time.UTC, Listen: freeAddress(t),
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var running errgroup.Group
	running.Go(func() error { return Run(ctx, c, io.Discard) })
	eventually(t, "/healthz", func() bool { return Probe(ctx, c.Listen) == nil })
	eventually(t, "word of the mount", func() bool {
		status, body := get(t, "http://"+c.Listen+"/readyz")
		return status == http.StatusServiceUnavailable && strings.Contains(body, "the mount is gone")
	})
	stop()
	if err := running.Wait(); err != nil {
		t.Error(err)
	}
}
