package profile

import (
	"bytes"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tickler/bot/internal/locale"
	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

const english = `I set reminders. Write "help" to me.`

// failing is a transport on which reading one path fails.
type failing struct {
	http.RoundTripper
	path string
}

func (f failing) RoundTrip(r *http.Request) (*http.Response, error) {
	if f.path != "" && r.Method == http.MethodGet && strings.Contains(r.URL.Path, f.path) {
		return nil, errors.New("connection reset")
	}
	return f.RoundTripper.RoundTrip(r)
}

func complete(t *testing.T, before standin.Profile, language, failingPath string) (standin.Profile, error) {
	server := standin.New(standin.Options{})
	client, err := nextcloud.New(server.AddUser(standin.User{ID: "bot", Language: language}), failing{server.Transport(), failingPath})
	if err != nil {
		t.Fatal(err)
	}
	server.SetProfile("bot", before)
	err = Complete(t.Context(), client)
	return server.Profile("bot"), err
}

func TestOnlyWhatIsKnownToBeMissingIsSet(t *testing.T) {
	type p = standin.Profile
	ours, own := avatar(), []byte("the owner's")
	for name, test := range map[string]struct {
		before, want p
		failing      string
	}{
		"neither":                   {want: p{Avatar: ours, StatusEmoji: "⏰", StatusMessage: english}},
		"an avatar":                 {before: p{Avatar: own}, want: p{Avatar: own, StatusEmoji: "⏰", StatusMessage: english}},
		"a text":                    {before: p{StatusMessage: "Ask IT"}, want: p{Avatar: ours, StatusMessage: "Ask IT"}},
		"an emoji":                  {before: p{StatusEmoji: "🤖"}, want: p{Avatar: ours, StatusEmoji: "🤖"}},
		"the avatar cannot be read": {failing: "/avatar/", want: p{StatusEmoji: "⏰", StatusMessage: english}},
		"the status cannot be read": {failing: "/user_status/", want: p{Avatar: ours}},
	} {
		got, err := complete(t, test.before, "", test.failing)
		if diff := cmp.Diff(test.want, got, cmp.Comparer(bytes.Equal)); diff != "" || (err != nil) != (test.failing != "") {
			t.Errorf("%s: %v, -want +got:\n%.1000s", name, err, diff)
		}
	}
}

func TestTheStatusLineIsInTheAccountsLanguage(t *testing.T) {
	for _, l := range locale.All() {
		got, err := complete(t, standin.Profile{Avatar: []byte("set")}, string(l.Code)+"_XX", "")
		if err != nil || (got.StatusMessage == english) != (l.Code == locale.English) {
			t.Errorf("%s: %q, %v", l.Code, got.StatusMessage, err)
		}
	}
}
