package doctor

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"tickler/bot/internal/mailsink"
	"tickler/config"
	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

var password = strings.Repeat("hunter2x", 9)

// setup is a healthy set-up, for a test to break.
type setup struct {
	Options
	server *standin.Server
	files  string // the bot's, on disk
}

func newSetup(t *testing.T) *setup {
	dir := t.TempDir()
	p := &setup{server: standin.New(standin.Options{Dir: dir}), files: filepath.Join(dir, "bot")}
	p.server.AddUser(standin.User{ID: "bot", Password: password})
	p.server.AddUser(standin.User{ID: "alice"})
	p.server.Say(p.server.OneToOne("alice", "bot"), "alice", "hello")
	p.Transport = p.server.Transport()
	p.Config.DataDir = filepath.Join(t.TempDir(), "not", "yet")
	p.Config.Nextcloud = config.Nextcloud{URL: "https://nextcloud.test", User: "bot", AppPassword: config.Secret(password)}
	return p
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// answer gives this status to each request whose method and path match.
func (p *setup) answer(pattern string, status int) {
	p.Transport = transport(func(r *http.Request) (*http.Response, error) {
		if regexp.MustCompile(pattern).MatchString(r.Method + " " + r.URL.Path) {
			return &http.Response{StatusCode: status, Body: io.NopCloser(strings.NewReader(password))}, nil
		}
		return p.server.Transport().RoundTrip(r)
	})
}

func (p *setup) cut(err error) {
	p.Transport = transport(func(*http.Request) (*http.Response, error) { return nil, err })
}

// uploadOnly sets up a mount whose new files reach the server, and which never hears of a change there.
func (p *setup) uploadOnly(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "Users"), 0o700); err != nil {
		t.Fatal(err)
	}
	p.Config.Nextcloud.MountPath = dir
	p.Transport = transport(func(r *http.Request) (*http.Response, error) {
		_, name, _ := strings.Cut(r.URL.Path, "/files/bot/")
		content, err := os.ReadFile(filepath.Join(dir, name))
		if _, uploaded := p.server.ReadFile("bot", name); err == nil && !uploaded {
			if err := p.server.WriteFile("bot", name, content); err != nil {
				return nil, err
			}
		}
		return p.server.Transport().RoundTrip(r)
	})
}

// examine wants a finding, and its advice, that match the pattern; and no other failure.
func (p *setup) examine(t *testing.T, want string) {
	t.Helper()
	var out strings.Builder
	healthy := Run(t.Context(), p.Options, &out)
	findings := regexp.MustCompile(` +`).ReplaceAllString(strings.ReplaceAll(out.String(), "\n  ", " "), " ")
	failures := strings.Count(want, "FAIL")
	if !regexp.MustCompile(want).MatchString(findings) || strings.Count("\n"+findings, "\nFAIL") != failures || healthy != (failures == 0) {
		t.Errorf("want %q, got %v and\n%s", want, healthy, &out)
	}
	if strings.Contains(findings, "hunter") {
		t.Errorf("a secret in\n%s", &out)
	}
	if left, _ := filepath.Glob(p.files + "/tickler-doctor-*"); len(left)+len(p.server.Shares("bot")) > 0 && !strings.Contains(want, "cleaning") {
		t.Errorf("left behind: %v %v", left, p.server.Shares("bot"))
	}
}

func TestFindings(t *testing.T) {
	write := func(t *testing.T, p *setup, user nextcloud.UserID) {
		if err := p.server.WriteFile(user, "Users/note.md", []byte("hello")); err != nil {
			t.Fatal(err)
		}
	}
	for want, breakIt := range map[string]func(*testing.T, *setup){
		"ok sharing .*with alice":             func(*testing.T, *setup) {},
		"ok Users the folder is the bot's":    func(t *testing.T, p *setup) { write(t, p, "bot") },
		"FAIL data folder .*TICKLER_DATA_DIR": func(_ *testing.T, p *setup) { p.Config.DataDir = os.DevNull },
		"FAIL account .*tickler login":        func(_ *testing.T, p *setup) { p.Config.Nextcloud.AppPassword = "" },
		"FAIL address .*refused.*is up":       func(_ *testing.T, p *setup) { p.cut(syscall.ECONNREFUSED) },
		"FAIL address .*host name":            func(_ *testing.T, p *setup) { p.cut(&net.DNSError{Err: "no such host"}) },
		"FAIL address .*not speak TLS":        func(_ *testing.T, p *setup) { p.cut(tls.RecordHeaderError{}) },
		"FAIL address .*your browser":         func(_ *testing.T, p *setup) { p.Config.Nextcloud.URL += "/typo" },
		"FAIL address .*a redirect":           func(_ *testing.T, p *setup) { p.answer(".", 301) },
		"FAIL address .*503":                  func(_ *testing.T, p *setup) { p.answer(".", 503) },
		"WARN address .*no TLS":               func(_ *testing.T, p *setup) { p.Config.Nextcloud.URL = standin.URL },
		"FAIL sign-in .*new app password":     func(_ *testing.T, p *setup) { p.Config.Nextcloud.AppPassword = "hunter3" },
		"FAIL sign-in .*bruteforce:reset":     func(_ *testing.T, p *setup) { p.answer(".", 429) },
		"WARN sign-in .*login password": func(_ *testing.T, p *setup) {
			p.server.AddUser(standin.User{ID: "bot", Password: "hunter2"})
			p.Config.Nextcloud.AppPassword = "hunter2"
		},
		"FAIL Talk .*missing.*\n(.*\n)*- sharing .*--share-with": func(_ *testing.T, p *setup) {
			bare := standin.New(standin.Options{WithoutTalk: true})
			bare.AddUser(standin.User{ID: "bot", Password: password})
			p.Transport = bare.Transport()
		},
		"FAIL Talk not allowed":     func(_ *testing.T, p *setup) { p.answer("/spreed/", 403) },
		"WARN clock 1m0s off.*NTP":  func(_ *testing.T, p *setup) { p.server.SkewClock(time.Minute) },
		"FAIL clock 10m0s off.*NTP": func(_ *testing.T, p *setup) { p.server.SkewClock(-10 * time.Minute) },
		"FAIL Users .*alice.*leave that share": func(t *testing.T, p *setup) {
			write(t, p, "alice")
			p.server.Share("alice", "Users", "bot")
		},
		"FAIL Users .*\n- storage .*\nFAIL writing .*WebDAV": func(_ *testing.T, p *setup) { p.answer("^PROPFIND", 405) },
		"FAIL writing .*quota":                               func(_ *testing.T, p *setup) { p.server.SetQuota("bot", 1) },
		`WARN storage .*"Users/alice" takes 1000 B.*\nFAIL writing`: func(t *testing.T, p *setup) {
			write(t, p, "bot")
			if err := p.server.WriteFile("bot", "Users/alice/tickler/config/TODO.md", make([]byte, 1000)); err != nil {
				t.Fatal(err)
			}
			p.server.SetQuota("bot", 1000)
		},
		"ok storage 0 B of the bot's 1.0 MiB":                         func(_ *testing.T, p *setup) { p.server.SetQuota("bot", 1<<20) },
		"FAIL mount .*on the server was not in .*--dir-cache-time 3s": func(t *testing.T, p *setup) { p.uploadOnly(t) },
		"FAIL writing not allowed":                                    func(_ *testing.T, p *setup) { p.answer("^PUT", 403) },
		"WARN cleaning up .*delete tickler-":                          func(_ *testing.T, p *setup) { p.answer("^DELETE /remote", 403) },
		"FAIL sharing with alice: not allowed":                        func(_ *testing.T, p *setup) { p.answer("^POST .*/shares", 403) },
		"FAIL sharing with nobody":                                    func(_ *testing.T, p *setup) { p.ShareWith = "nobody" },
		"WARN sharing .*20 new shares":                                func(_ *testing.T, p *setup) { p.answer("^POST .*/shares", 429) },
		"ok mount":                                                    func(_ *testing.T, p *setup) { p.Config.Nextcloud.MountPath = p.files },
		"FAIL mount .*is it mounted":                                  func(t *testing.T, p *setup) { p.Config.Nextcloud.MountPath = t.TempDir() },
		"FAIL mount .*not on the server":                              func(_ *testing.T, p *setup) { p.Config.Nextcloud.MountPath = filepath.Dir(p.files) },
	} {
		t.Run(want, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := newSetup(t)
				breakIt(t, p)
				p.examine(t, want)
			})
		})
	}
}

func TestTLS(t *testing.T) {
	p := newSetup(t)
	web := httptest.NewUnstartedServer(p.server)
	web.Config.ErrorLog = log.New(io.Discard, "", 0)
	web.StartTLS()
	defer web.Close()
	p.Config.Nextcloud.URL = web.URL
	p.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: x509.NewCertPool()}}
	p.examine(t, "FAIL address .*certificate.*SSL_CERT_FILE")
	p.Transport = web.Client().Transport
	p.examine(t, "ok address https")
}

func TestEmail(t *testing.T) {
	sink := mailsink.New(func(m mailsink.Message) { t.Errorf("it sent %v", m) })
	defer sink.Close()
	p := newSetup(t)
	var err error
	if p.Config.SMTP, err = sink.Listen(t.Context()); err != nil {
		t.Fatal(err)
	}
	p.examine(t, "ok email")
	p.Config.SMTP.User, p.Config.SMTP.Password = "bot", "hunter2"
	p.examine(t, "FAIL email .*no way to sign in")
	p.Config.SMTP.Security = config.StartTLS
	p.examine(t, "FAIL email .*does not support STARTTLS")
}

func TestAssistant(t *testing.T) {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
	}))
	defer web.Close()
	p := newSetup(t)
	p.Config.Assistant = config.Assistant{URL: web.URL, APIKey: "hunter2"}
	p.examine(t, "FAIL assistant .*401.*_API_KEY")
	p.Config.Assistant = config.Assistant{Command: []string{"false", "--key=hunter2"}}
	p.examine(t, "FAIL assistant .*exit status 1.*by hand")
	p.Config.Assistant = config.Assistant{Command: []string{"cat"}}
	p.examine(t, "WARN assistant .*nobody may use it")
	p.Config.AssistantUsers = []string{"alice"}
	p.examine(t, "ok assistant")
}
