package demo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"

	"tickler/bot/internal/mailsink"
)

const (
	labelWidth = 9
	maxLine    = 128_000 // bytes: Talk's longest message
)

// screen is the person's side of the chat. It is safe for concurrent use.
type screen struct {
	terminal *term.Terminal // nil if input or output is piped
	next     func() (string, error)
	close    func()

	mu  sync.Mutex
	out io.Writer
	err error // of the last write
}

func openScreen(in io.Reader, out io.Writer) (*screen, error) {
	keyboard, ok := descriptor(in)
	display, alsoOK := descriptor(out)
	if !ok || !alsoOK {
		return pipedScreen(in, out), nil
	}
	before, err := term.MakeRaw(keyboard)
	if err != nil {
		return nil, err
	}
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, out}, label(string(userID)))
	s := &screen{terminal: terminal, out: terminal}
	s.next = func() (string, error) {
		if width, height, err := term.GetSize(display); err == nil && width > 0 {
			_ = terminal.SetSize(width, height) // it only redraws
		}
		return terminal.ReadLine()
	}
	s.close = func() {
		fmt.Fprint(out, "\r\x1b[K") // takes the prompt away
		_ = term.Restore(keyboard, before)
	}
	return s, nil
}

func descriptor(stream any) (fd int, isTerminal bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

// pipedScreen echoes each line, so that its output is the whole conversation.
func pipedScreen(in io.Reader, out io.Writer) *screen {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLine)
	s := &screen{out: out, close: func() {}}
	s.next = func() (string, error) {
		if lines.Scan() {
			line := strings.TrimPrefix(lines.Text(), "\ufeff")
			s.show(string(userID), line)
			return line, nil
		}
		switch err := lines.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			return "", errors.New("a line is longer than a Talk message can be")
		case err != nil:
			return "", err
		}
		return "", io.EOF
	}
	return s
}

// readLine gives io.EOF when the input ends, or nobody reads the output any more.
func (s *screen) readLine(ctx context.Context) (string, error) {
	s.mu.Lock()
	unread := s.err != nil
	s.mu.Unlock()
	if unread {
		return "", io.EOF
	}
	var line string
	done := make(chan error, 1)
	go func() { // a read cannot be interrupted, so this may outlive the demo
		var err error
		line, err = s.next()
		done <- err
	}()
	select {
	case err := <-done:
		return line, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (s *screen) Write(p []byte) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n, s.err = s.out.Write(p)
	return n, s.err
}

func label(speaker string) string { return fmt.Sprintf("%-*s", labelWidth, speaker) }

func (s *screen) show(speaker, text string) {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1 // text must not steer the terminal
		}
		return r
	}, strings.TrimSpace(text))
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(strings.TrimRight(label(speaker)+line, " \n") + "\n")
		speaker = ""
	}
	fmt.Fprint(s, lines.String())
}

func (s *screen) showEmail(m mailsink.Message) {
	s.show("email", fmt.Sprintf("To: %s\nSubject: %s\n\n%s", m.To, m.Subject, m.Body))
}

// markup matches an escape, a mention, a code span, a link, and what Talk does not show.
var markup = regexp.MustCompile(`\\([[:punct:]])|(@)"([^"]+)"|` + "(`[^`]+`)" + `|\[((?:\\.|[^\]\\])+)\](\(\S+\))|\*\*|[\x{2060}\x{200A}]`)

// render gives a message's text as Talk would show it.
func render(message string) string {
	return markup.ReplaceAllStringFunc(message, func(match string) string {
		parts := markup.FindStringSubmatch(match)
		if name, address := parts[5], parts[6]; name != "" {
			return render(name) + " " + address
		}
		return strings.Join(parts[1:], "")
	})
}
