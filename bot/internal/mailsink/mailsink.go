// Package mailsink is an SMTP server that hands each email to a function, for
// the demo and for tests. It forwards nothing.
package mailsink

import (
	"context"
	"io"
	"log"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"strings"
	"sync"

	"github.com/emersion/go-smtp"

	"tickler/config"
)

// Message is an email as its reader would see it.
type Message struct {
	To                string // the envelope's recipients, with commas between
	Subject, Body, ID string
	Header            mail.Header
}

// Sink receives email until it is closed.
type Sink struct {
	receive func(Message)
	server  *smtp.Server
	pipes   pipes
	serving sync.WaitGroup

	mu       sync.Mutex
	refusals []int
}

// New returns a sink that is reached through Dial, or through Listen. Emails
// that arrive together call receive concurrently.
func New(receive func(Message)) *Sink {
	s := &Sink{receive: receive, pipes: pipes{accepted: make(chan net.Conn), closed: make(chan struct{})}}
	s.server = smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{sink: s}, nil }))
	s.server.ErrorLog = log.New(io.Discard, "", 0)
	s.server.MaxMessageBytes = 10 << 20
	s.serve(&s.pipes)
	return s
}

// Settings describe the sink to a sender that uses Dial.
func (s *Sink) Settings() config.SMTP {
	return config.SMTP{Host: "127.0.0.1", Port: 25, Security: config.Insecure, From: "tickler@example.org"}
}

// Dial connects in memory, which also works on a fake clock. It ignores the address.
func (s *Sink) Dial(ctx context.Context, _, _ string) (net.Conn, error) {
	client, server := net.Pipe()
	select {
	case s.pipes.accepted <- server:
		return client, nil
	case <-s.pipes.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Listen opens a free loopback port, and returns the settings that reach it.
func (s *Sink) Listen(ctx context.Context) (config.SMTP, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return config.SMTP{}, err
	}
	s.serve(listener)
	settings := s.Settings()
	settings.Port = listener.Addr().(*net.TCPAddr).Port
	return settings, nil
}

func (s *Sink) serve(listener net.Listener) {
	s.serving.Go(func() {
		<-s.pipes.closed
		listener.Close() // the server's own Close misses a listener that it has not begun to serve
	})
	s.serving.Go(func() { _ = s.server.Serve(listener) })
}

// Refuse answers the next emails with these codes, one each: 451 is temporary, 550 permanent.
func (s *Sink) Refuse(codes ...int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusals = append(s.refusals, codes...)
}

func (s *Sink) nextRefusal() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.refusals) == 0 {
		return nil
	}
	code := s.refusals[0]
	s.refusals = s.refusals[1:]
	return &smtp.SMTPError{Code: code, Message: "refused"}
}

// Close ends every connection.
func (s *Sink) Close() {
	s.pipes.Close()
	s.server.Close()
	s.serving.Wait()
}

type session struct {
	sink *Sink
	to   []string
}

func (s *session) Reset()                               { s.to = nil }
func (s *session) Logout() error                        { return nil }
func (s *session) Mail(string, *smtp.MailOptions) error { return nil }

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.to = append(s.to, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	if err := s.sink.nextRefusal(); err != nil {
		return err
	}
	msg, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	if msg.Header.Get("Content-Transfer-Encoding") == "quoted-printable" {
		msg.Body = quotedprintable.NewReader(msg.Body)
	}
	body, err := io.ReadAll(msg.Body)
	if err != nil {
		return err
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(msg.Header.Get("Subject"))
	if err != nil {
		return err
	}
	s.sink.receive(Message{
		To: strings.Join(s.to, ", "), Subject: subject, ID: msg.Header.Get("Message-ID"), Header: msg.Header,
		Body: strings.TrimRight(strings.ReplaceAll(string(body), "\r\n", "\n"), "\n"),
	})
	return nil
}

// pipes is a listener for in-memory connections.
type pipes struct {
	accepted chan net.Conn
	closed   chan struct{}
	closing  sync.Once
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.accepted:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error {
	p.closing.Do(func() { close(p.closed) })
	return nil
}

func (p *pipes) Addr() net.Addr { return &net.UnixAddr{Net: "pipe"} }
