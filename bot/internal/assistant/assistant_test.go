package assistant

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"tickler/config"
)

var prompt = Prompt{Text: "tóm tắt; $(date) \"x\"\n`id`", User: "mai tran", Room: "abcd1234", Zone: "Asia/Ho_Chi_Minh"}

func script(text string, args ...string) *Assistant {
	return New(config.Assistant{Command: append([]string{"sh", "-c", text, "sh"}, args...)})
}

func TestNoBackEnd(t *testing.T) {
	if New(config.Assistant{Model: "m"}) != nil {
		t.Error("want nil")
	}
}

func TestCommand(t *testing.T) {
	for _, test := range []struct {
		assistant     *Assistant
		want, failure string
	}{
		{assistant: New(config.Assistant{Command: []string{"cat"}}), want: prompt.Text},
		{assistant: New(config.Assistant{Command: []string{"echo", "$HOME;", "*"}}), want: "$HOME; *"},
		{assistant: script(`printf 'a\377\000b'`), want: "a\uFFFDb"},
		{assistant: script(`yes é | head -n 20000 | tr -d '\n'`), want: strings.Repeat("é", maxAnswer-1) + "…"},
		{assistant: script(`sleep 600 & echo done`), want: "done"},
		{assistant: script(`yes`), failure: "the assistant wrote over 1 MiB"},
		{assistant: script(`echo`), failure: "the assistant's answer was empty"},
		{assistant: script(`cat; cat >&2; exit 3`), failure: "the assistant's command failed: exit status 3"},
		{assistant: New(config.Assistant{Command: []string{t.TempDir() + "/absent"}}), failure: "the assistant's command did not start: no such file or directory"},
	} {
		got, err := test.assistant.Run(t.Context(), prompt)
		if got != test.want || text(err) != test.failure {
			t.Errorf("got %.40q, %v; want %.40q, %s", got, err, test.want, test.failure)
		}
	}
}

func text(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func TestCommandGetsNoSecrets(t *testing.T) {
	for _, name := range []string{"NEXTCLOUD_APP_PASSWORD", "NEXTCLOUD_APP_PASSWORD_FILE", "TICKLER_SMTP_URL", "TICKLER_ASSISTANT_API_KEY", "ANYTHING_ELSE"} {
		t.Setenv(name, "hunter2")
	}
	got, err := New(config.Assistant{Command: []string{"env"}}).Run(t.Context(), prompt)
	if err != nil || strings.Contains(got, "hunter2") ||
		!strings.HasPrefix(got, "TICKLER_USER=mai tran\nTICKLER_ROOM=abcd1234\nTZ=Asia/Ho_Chi_Minh\nPATH=") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestStoppingEndsTheWholeGroup(t *testing.T) {
	// A grandchild holds this pipe open for as long as it lives.
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	result := make(chan error)
	go func() {
		_, err := script(`trap '' TERM; sleep 600 >"$1" & wait`, pipe).Run(ctx, prompt)
		result <- err
	}()
	held, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	stop()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	defer time.AfterFunc(30*time.Second, func() { panic("the grandchild lives on") }).Stop()
	if _, err := io.ReadAll(held); err != nil {
		t.Error(err)
	}
}

func TestTimeLimit(t *testing.T) {
	hung := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	defer hung.Close()
	for _, settings := range []config.Assistant{{Command: []string{"sleep", "600"}}, {URL: hung.URL}} {
		settings.Timeout = 50 * time.Millisecond
		if err := New(settings).Check(t.Context()); text(err) != "the assistant gave no answer within 50ms" {
			t.Errorf("got %v", err)
		}
	}
}

func TestFailuresNameNoAddress(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	hangsUp := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Length", "10")
	}))
	defer hangsUp.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	for address, want := range map[string]string{
		closed.URL:    "the assistant cannot be reached: connection refused",
		untrusted.URL: "the assistant cannot be reached: its certificate is not trusted",
		hangsUp.URL:   "the assistant's answer broke off: the connection failed",
		"http://a b":  "the assistant's address is not a URL",
	} {
		if err := New(config.Assistant{URL: address}).Check(t.Context()); text(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEndpoint(t *testing.T) {
	for _, test := range []struct {
		status              int
		body, want, failure string
	}{
		{200, `{"choices":[{"message":{"role":"assistant","content":" Xong.\n"}}]}`, "Xong.", ""},
		{200, `{"choices":[{"message":{"content":null}}]}`, "", "the assistant's answer was empty"},
		{200, `{"choices":[{"message":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm"}]},` +
			`{"type":"reasoning","text":"Hm"},{"type":"text","text":"Xo"},{"type":"text","text":"ng."}]}}]}`, "Xong.", ""},
		{200, `{"choices":[{"message":{"content":"\n<think>\nHm\n</think>\n\nUse <think> and </think>."}}]}`, "Use <think> and </think>.", ""},
		{200, `{"choices":[{"message":{"content":"<think>Cut off"}}]}`, "", "the assistant's answer was empty"},
		{200, `<html>`, "", "the assistant's answer is not a chat completion"},
		{200, strings.Repeat(" ", maxOutput+1), "", "the assistant wrote over 1 MiB"},
		{401, `{"error":{"message":"hunter2 is wrong"}}`, "", "the assistant answered 401 Unauthorized"},
		{307, ``, "", "the assistant answered 307 Temporary Redirect"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var got struct {
				Model    string
				Messages []chatMessage
			}
			if err := json.NewDecoder(r.Body).Decode(&got); err != nil || r.URL.Path != "/v1/chat/completions" ||
				r.Header.Get("Authorization") != "Bearer hunter2" || got.Model != "small" || len(got.Messages) != 2 ||
				!strings.Contains(got.Messages[0].Content, prompt.Zone) || got.Messages[1] != (chatMessage{"user", prompt.Text}) {
				t.Errorf("%s got %+v, %v", r.URL, got, err)
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(test.status)
			_, _ = io.WriteString(w, test.body)
		}))
		got, err := New(config.Assistant{URL: server.URL + "/v1", Model: "small", APIKey: "hunter2"}).Run(t.Context(), prompt)
		if got != test.want || text(err) != test.failure {
			t.Errorf("got %q, %v; want %q, %s", got, err, test.want, test.failure)
		}
		server.Close()
	}
}
