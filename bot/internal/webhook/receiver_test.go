package webhook

import (
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"tickler/nextcloud"
)

const (
	secret  = "0123456789012345678901234567890123456789"
	message = `{"type":"Create","object":{"id":"7"},"target":{"id":"room1"}}`
)

// rig is a receiver, and the rooms that it has passed on.
type rig struct {
	*Receiver
	t     *testing.T
	rooms []nextcloud.RoomToken
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t}
	r.Receiver = NewReceiver(secret, func(room nextcloud.RoomToken) { r.rooms = append(r.rooms, room) })
	return r
}

func (r *rig) signed(body string) *http.Request {
	request := httptest.NewRequestWithContext(r.t.Context(), http.MethodPost, "/any/path", strings.NewReader(body))
	request.Header.Set(randomHeader, "random")
	request.Header.Set(signatureHeader, hex.EncodeToString(sign(secret, "random", []byte(body))))
	return request
}

func (r *rig) send(request *http.Request) int {
	answer := httptest.NewRecorder()
	r.ServeHTTP(answer, request)
	return answer.Code
}

func TestACallNamesItsRoom(t *testing.T) {
	for body, want := range map[string]nextcloud.RoomToken{
		message: "room1",
		`{"type":"Like","object":{"id":7},"target":{"id":"room2"}}`: "room2",
		`{"type":"Join","object":{"id":"room3"}}`:                   "room3",
		`{"type":"Leave","object":{"id":"room4"}}`:                  "room4",
		`{"type":"Novel","object":{"id":"12345"}}`:                  "",
		`<html>`: "",
		message + strings.Repeat(" ", maxBody-len(message)): "room1",
	} {
		r := newRig(t)
		if status := r.send(r.signed(body)); status != http.StatusOK || !slices.Equal(r.rooms, []nextcloud.RoomToken{want}) || r.Calls() != 1 {
			t.Errorf("%.60s: HTTP %d, rooms %q, %d calls", body, status, r.rooms, r.Calls())
		}
	}
}

func TestARefusalChangesNothing(t *testing.T) {
	// A request with this body is refused in another way if it is read.
	unread := io.NopCloser(iotest.ErrReader(errors.New("the body was read")))
	tooLong := message + strings.Repeat(" ", maxBody+1-len(message))
	for name, test := range map[string]struct {
		body  string
		spoil func(*http.Request)
		want  int
	}{
		"no signature":   {message, func(r *http.Request) { r.Header.Del(signatureHeader); r.Body = unread }, 401},
		"not hex":        {message, func(r *http.Request) { r.Header[signatureHeader][0] += "zz"; r.Body = unread }, 401},
		"another random": {message, func(r *http.Request) { r.Header.Set(randomHeader, "other") }, 401},
		"another body":   {message, func(r *http.Request) { r.Body = io.NopCloser(strings.NewReader(message + " ")) }, 401},
		"another secret": {message, func(r *http.Request) {
			r.Header.Set(signatureHeader, hex.EncodeToString(sign("other", "random", []byte(message))))
		}, 401},
		"another method":       {message, func(r *http.Request) { r.Method = http.MethodPut }, 405},
		"too long, as it says": {tooLong, func(r *http.Request) { r.Body = unread }, 413},
		"too long, in chunks": {tooLong, func(r *http.Request) {
			r.ContentLength, r.Body = -1, io.NopCloser(io.MultiReader(r.Body, unread))
		}, 413},
		"cut off": {message, func(r *http.Request) { r.Body = io.NopCloser(io.MultiReader(r.Body, unread)) }, 400},
	} {
		r, answer := newRig(t), httptest.NewRecorder()
		request := r.signed(test.body)
		test.spoil(request)
		if r.ServeHTTP(answer, request); answer.Code != test.want || answer.Header().Get("Connection") != "close" || len(r.rooms) > 0 || r.Calls() > 0 {
			t.Errorf("%s: HTTP %d, want %d; headers %v, rooms %q, %d calls", name, answer.Code, test.want, answer.Header(), r.rooms, r.Calls())
		}
	}
}

func TestAFloodOfCopiesIsRefusedUntilItEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		for range callBurst {
			r.send(r.signed(message))
		}
		if status := r.send(r.signed(message)); status != http.StatusTooManyRequests || len(r.rooms) != callBurst {
			t.Errorf("HTTP %d after %d calls", status, len(r.rooms))
		}
		time.Sleep(time.Second)
		if status := r.send(r.signed(message)); status != http.StatusOK {
			t.Errorf("HTTP %d a second later", status)
		}
	})
}

func TestBadSignaturesDoNotUseUpTalksShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		for range 2 * callBurst {
			forged := r.signed(message)
			forged.Header.Set(randomHeader, "other")
			r.send(forged)
		}
		if status := r.send(r.signed(message)); status != http.StatusOK {
			t.Errorf("HTTP %d", status)
		}
	})
}

func TestNoRequestWaitsBehindSlowOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		body, sender := io.Pipe()
		var slow sync.WaitGroup
		for range maxAtOnce {
			request := r.signed(message)
			request.Body = body
			slow.Go(func() { r.send(request) })
		}
		synctest.Wait()
		meanwhile := r.send(r.signed(message))
		sender.Close()
		slow.Wait()
		if afterwards := r.send(r.signed(message)); meanwhile != http.StatusTooManyRequests || afterwards != http.StatusOK || r.Calls() != 1 {
			t.Errorf("HTTP %d meanwhile and %d afterwards, %d calls", meanwhile, afterwards, r.Calls())
		}
	})
}

func TestTheInstallCommandSurvivesAShell(t *testing.T) {
	const url = "https://example.org/a'b$(echo c)`echo d`;e&f"
	shell := exec.CommandContext(t.Context(), "sh", "-c", `occ() { printf '%s\n' "$@"; }; `+InstallCommand("-o'neil  bot", url))
	shell.Env = []string{"TICKLER_WEBHOOK_SECRET=-a *"}
	got, err := shell.Output()
	want := "talk:bot:install\n-f\nwebhook\n-f\nreaction\n--\n-o'neil  bot webhook\n-a *\n" + url + "\nLets -o'neil  bot answer at once\n"
	if err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
	if name := Name(nextcloud.UserID(strings.Repeat("x", 64))); len(name) != maxName {
		t.Errorf("Talk would refuse the name %q", name)
	}
}
