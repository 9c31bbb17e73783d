// Package mail sends plain-text email over SMTP. Any text stays text, a repeat
// keeps its Message-ID, and an error says whether trying again can help.
package mail

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/textproto"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/aquilax/truncate"
	gomail "github.com/wneessen/go-mail"

	"tickler/config"
)

const (
	timeout    = time.Minute // for one whole conversation with the server
	maxSubject = 150         // characters, so that even one long word fits a header line
)

// ErrPermanent matches a failure that trying again cannot fix.
var ErrPermanent = errors.New("permanent mail failure")

// Message is one email to one person.
type Message struct {
	To, Subject, Body string
	ID                string // any text; the same ID gives the same Message-ID
}

// Sender is safe for concurrent use. Each call has a connection of its own.
type Sender struct {
	// Dial, if set, replaces the TCP connection. TLS is laid over it as usual.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)

	server config.SMTP
	roots  *x509.CertPool // nil for the system's
}

// New returns nil if no server is set.
func New(server config.SMTP) *Sender {
	if server.Host == "" {
		return nil
	}
	return &Sender{server: server}
}

// Send returns nil once the server has taken the message.
func (s *Sender) Send(ctx context.Context, m Message) error {
	msg, err := s.compose(m)
	if err != nil {
		return failure{reason: err.Error(), permanent: true}
	}
	err = s.converse(ctx, msg)
	if msg.IsDelivered() {
		return nil // a failed QUIT must not cause a second email
	}
	return err
}

// Check connects, secures the connection and signs in, but sends nothing.
func (s *Sender) Check(ctx context.Context) error { return s.converse(ctx) }

var plainID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func (s *Sender) compose(m Message) (*gomail.Msg, error) {
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if msg.From(s.server.From) != nil {
		return nil, errors.New("the sender's email address is not valid")
	}
	if msg.To(m.To) != nil {
		return nil, errors.New("the recipient's email address is not valid")
	}
	id := m.ID
	if !plainID.MatchString(id) {
		id = fmt.Sprintf("%x", sha256.Sum256([]byte(id)))
	}
	from := msg.GetFrom()[0].Address
	msg.SetMessageIDWithValue(id + from[strings.LastIndex(from, "@"):])
	msg.Subject(subjectLine(m.Subject))
	msg.SetGenHeader("Auto-Submitted", "auto-generated") // asks for no out-of-office replies
	msg.SetBodyString(gomail.TypeTextPlain, strings.ToValidUTF8(m.Body, "\uFFFD"))
	return msg, nil
}

// subjectLine makes text one short line that a mail reader shows as it is.
func subjectLine(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := truncate.Truncate(strings.Join(words, " "), maxSubject, "…", truncate.PositionEnd)
	// A reader would decode "=?utf-8?q?...?=". An invisible joiner has it encoded itself.
	return strings.ReplaceAll(line, "=?", "=\u2060?")
}

func (s *Sender) converse(ctx context.Context, messages ...*gomail.Msg) error {
	ctx, hangUp := context.WithTimeout(ctx, timeout)
	defer hangUp()
	client, err := s.client(ctx)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, messages...)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("the mail server did not answer: %w", ctx.Err())
	}
	return failure{reason: s.server.Password.Mask(err.Error()), permanent: isPermanent(err)}
}

// client's connection closes when ctx ends. The library alone would leave it
// open after a failed handshake, and heeds a context only while dialling.
func (s *Sender) client(ctx context.Context) (*gomail.Client, error) {
	secure := &tls.Config{ServerName: s.server.Host, RootCAs: s.roots, MinVersion: tls.VersionTLS12}
	dial := func(context.Context, string, string) (net.Conn, error) {
		connect := s.Dial
		if connect == nil {
			connect = new(net.Dialer).DialContext
		}
		conn, err := connect(ctx, "tcp", net.JoinHostPort(s.server.Host, fmt.Sprint(s.server.Port)))
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { conn.Close() })
		if s.server.Security == config.ImplicitTLS {
			return tls.Client(conn, secure), nil
		}
		return conn, nil
	}
	options := []gomail.Option{gomail.WithDialContextFunc(dial), gomail.WithTLSConfig(secure), gomail.WithTimeout(timeout)}
	if s.server.Security != config.StartTLS {
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	if s.server.User != "" {
		auth := &passwordAuth{server: s.server}
		options = append(options, gomail.WithSMTPAuthCustom(auth))
	}
	return gomail.NewClient(s.server.Host, options...)
}

// isPermanent is true for a 5xx answer, and for a server that cannot be used safely.
func isPermanent(err error) bool {
	if refusal, ok := errors.AsType[*gomail.SendError](err); ok {
		return refusal.ErrorCode() >= 500
	}
	if refusal, ok := errors.AsType[*textproto.Error](err); ok {
		return refusal.Code >= 500
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	return untrusted || notTLS || errors.Is(err, errNoMechanism) ||
		strings.Contains(err.Error(), "does not support STARTTLS") // the library has no value for it
}

type failure struct {
	reason    string
	permanent bool
}

func (f failure) Error() string        { return f.reason }
func (f failure) Is(target error) bool { return f.permanent && target == ErrPermanent }
