package mail

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"tickler/bot/internal/mailsink"
	"tickler/config"
)

var hello = Message{To: "alice@example.org", Subject: "Hello", Body: "Hello", ID: "1"}

func sinkAndSender(t *testing.T) (*mailsink.Sink, *Sender, chan mailsink.Message) {
	received := make(chan mailsink.Message, 10)
	sink := mailsink.New(func(m mailsink.Message) { received <- m })
	t.Cleanup(sink.Close)
	sender := New(sink.Settings())
	sender.Dial = sink.Dial
	return sink, sender, received
}

func TestTextStaysText(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, sender, received := sinkAndSender(t)
		body := "Uống thuốc = 2 viên\n.\nQUIT\n" + strings.Repeat("long", 500)
		for subject, want := range map[string]string{
			"Nhắc nhở: \"gọi mẹ\" ⏰":         "Nhắc nhở: \"gọi mẹ\" ⏰",
			"a\r\nBcc: bob@example.org\n\nb": "a Bcc: bob@example.org b",
			"=?utf-8?q?a=0Ab?=":              "=\u2060?utf-8?q?a=0Ab?=",
			strings.Repeat("x", 4000):        strings.Repeat("x", 149) + "…",
		} {
			if err := sender.Send(t.Context(), Message{To: hello.To, Subject: subject, Body: body, ID: subject}); err != nil {
				t.Fatal(err)
			}
			got := <-received
			if got.To != hello.To || got.Subject != want || got.Body != body || got.Header.Get("Bcc") != "" || len(got.ID) != len("<@example.org>")+64 {
				t.Errorf("%.40q arrived as %+v", subject, got)
			}
		}
		for _, to := range []string{"", "a@example.org, b@example.org", "a@example.org\r\nBcc: b@example.org"} {
			if err := sender.Send(t.Context(), Message{To: to}); !errors.Is(err, ErrPermanent) {
				t.Errorf("to %q: %v", to, err)
			}
		}
	})
}

func TestRefusalsAndRepeats(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sink, sender, received := sinkAndSender(t)
		sink.Refuse(451, 550)
		if err := sender.Send(t.Context(), hello); err == nil || errors.Is(err, ErrPermanent) {
			t.Errorf("451: %v", err)
		}
		if err := sender.Send(t.Context(), hello); !errors.Is(err, ErrPermanent) {
			t.Errorf("550: %v", err)
		}
		for range 2 {
			if err := sender.Send(t.Context(), hello); err != nil {
				t.Fatal(err)
			}
			if id := (<-received).ID; id != "<1@example.org>" {
				t.Errorf("Message-ID %s", id)
			}
		}
		if err := sender.Check(t.Context()); err != nil || len(received) != 0 {
			t.Errorf("Check: %v, with %d more emails", err, len(received))
		}
	})
}

func TestSilentServerMayPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, sender, _ := sinkAndSender(t)
		sender.Dial = func(context.Context, string, string) (net.Conn, error) {
			conn, _ := net.Pipe()
			return conn, nil
		}
		if err := sender.Send(t.Context(), hello); err == nil || errors.Is(err, ErrPermanent) {
			t.Error(err)
		}
	})
}

func TestSecurity(t *testing.T) {
	web := httptest.NewTLSServer(nil) // only for its certificate
	web.Close()
	certified := &tls.Config{Certificates: web.TLS.Certificates}
	roots := x509.NewCertPool()
	roots.AddCert(web.Certificate())

	for _, test := range []struct {
		name           string
		server, client config.Security
		roots          *x509.CertPool
		password       config.Secret
		failure        string
	}{
		{"STARTTLS", config.StartTLS, config.StartTLS, roots, "hunter2", ""},
		{"implicit TLS", config.ImplicitTLS, config.ImplicitTLS, roots, "hunter2", ""},
		{"insecure", config.Insecure, config.Insecure, nil, "hunter2", ""},
		{"STARTTLS not offered", config.Insecure, config.StartTLS, roots, "hunter2", "does not support STARTTLS"},
		{"TLS to a plain port", config.StartTLS, config.ImplicitTLS, roots, "hunter2", "TLS handshake"},
		{"sign-in only after STARTTLS", config.StartTLS, config.Insecure, roots, "hunter2", "no way to sign in"},
		{"untrusted STARTTLS", config.StartTLS, config.StartTLS, nil, "hunter2", "certificate"},
		{"untrusted implicit TLS", config.ImplicitTLS, config.ImplicitTLS, nil, "hunter2", "certificate"},
		{"wrong password", config.StartTLS, config.StartTLS, roots, "hunter3", "535"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var delivered atomic.Int32
			server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &guarded{delivered: &delivered}, nil }))
			server.ErrorLog = log.New(io.Discard, "", 0)
			listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			port := listener.Addr().(*net.TCPAddr).Port
			switch test.server {
			case config.StartTLS:
				server.TLSConfig = certified
			case config.ImplicitTLS:
				listener = tls.NewListener(listener, certified)
			case config.Insecure:
				server.AllowInsecureAuth = true
			}
			go func() { _ = server.Serve(listener) }()
			defer server.Close()

			sender := New(config.SMTP{Host: "127.0.0.1", Port: port, Security: test.client, User: "bot", Password: test.password, From: "bot@example.org"})
			sender.roots = test.roots
			for _, err := range []error{sender.Check(t.Context()), sender.Send(t.Context(), hello)} {
				if test.failure == "" && err != nil {
					t.Error(err)
				}
				if test.failure != "" && (!errors.Is(err, ErrPermanent) || !strings.Contains(err.Error(), test.failure) || strings.Contains(err.Error(), "hunter")) {
					t.Errorf("got %v, want a permanent %q with no secret", err, test.failure)
				}
			}
			if (delivered.Load() == 1) != (test.failure == "") {
				t.Errorf("%d emails arrived", delivered.Load())
			}
		})
	}
}

// guarded takes mail only after a sign-in, and tactlessly repeats a wrong password.
type guarded struct {
	signedIn  bool
	delivered *atomic.Int32
}

func (g *guarded) Reset()                               {}
func (g *guarded) Logout() error                        { return nil }
func (g *guarded) Mail(string, *smtp.MailOptions) error { return nil }
func (g *guarded) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (g *guarded) AuthMechanisms() []string             { return []string{sasl.Plain} }

func (g *guarded) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if g.signedIn = user == "bot" && password == "hunter2"; !g.signedIn {
			return &smtp.SMTPError{Code: 535, Message: password + " is wrong"}
		}
		return nil
	}), nil
}

func (g *guarded) Data(io.Reader) error {
	if !g.signedIn {
		return smtp.ErrAuthRequired
	}
	g.delivered.Add(1)
	return nil
}
