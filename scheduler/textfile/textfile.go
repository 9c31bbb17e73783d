// Package textfile reads a text file as people save it, and writes it back in
// the same form: what is decoded and encoded again is the same, byte for byte.
package textfile

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"tickler/scheduler/internal/problem"
)

// ErrNotUTF8 marks text in a legacy code page, such as Windows-1252. Nothing in
// a file says which one, so it is never guessed.
var ErrNotUTF8 error = problem.NotUTF8

const byteOrderMark = "\uFEFF"

// Form is how a file was saved. The zero Form is UTF-8 without a byte order mark.
type Form struct {
	utf16 encoding.Encoding // nil for UTF-8
	mark  string
}

// These pass a byte order mark through as text, so that it is written back as it was.
var (
	littleEndian = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	bigEndian    = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
)

// Decode reads UTF-8 or UTF-16, with or without a byte order mark. Line endings
// stay as they are. Every error says how to fix the file.
//
// With [ErrNotUTF8] it still returns the text, invalid bytes included, for a caller
// that can use the other lines.
func Decode(content []byte) (string, Form, error) {
	if bytes.HasPrefix(content, []byte("\xff\xfe\x00\x00")) || bytes.HasPrefix(content, []byte("\x00\x00\xfe\xff")) {
		return "", Form{}, problem.UTF32
	}
	form := Form{utf16: byteOrder(content)}
	text := string(content)
	if form.utf16 != nil {
		// The decoder replaces what is damaged, which shows when the text is encoded again.
		var err error
		if text, err = form.utf16.NewDecoder().String(text); err != nil || !bytes.Equal(form.Encode(text), content) {
			return "", Form{}, problem.DamagedUTF16
		}
	}
	if strings.Contains(text, "\x00") {
		return "", Form{}, problem.ZeroBytes
	}
	body := strings.TrimLeft(text, byteOrderMark)
	form.mark = text[:len(text)-len(body)]
	return body, form, checkUTF8(body)
}

// byteOrder returns the UTF-16 that content is in, or nil. Without a mark, the zero
// byte of each ASCII character shows the order.
func byteOrder(content []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		return littleEndian
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		return bigEndian
	case bytes.IndexByte(content, 0) < 0:
		return nil
	}
	var zeros [2]int
	for i, b := range content {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch enough := len(content) / 16; {
	case zeros[1] > max(enough, 4*zeros[0]):
		return littleEndian
	case zeros[0] > max(enough, 4*zeros[1]):
		return bigEndian
	}
	return nil
}

func checkUTF8(text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	number := 1
	for line := range strings.Lines(text) {
		if !utf8.ValidString(line) {
			break
		}
		number++
	}
	return fmt.Errorf("line %d: %w", number, ErrNotUTF8)
}

// Encode returns text as a file of this form.
func (f Form) Encode(text string) []byte {
	content := []byte(f.mark + text)
	if f.utf16 != nil {
		content, _ = f.utf16.NewEncoder().Bytes(content) // Unicode encodes any text
	}
	return content
}

// LineEnding returns what ends most lines of text: "\n", "\r\n" or "\r".
// It is "\n" if there is no line break.
func LineEnding(text string) string {
	crlf := strings.Count(text, "\r\n")
	lf, cr := strings.Count(text, "\n")-crlf, strings.Count(text, "\r")-crlf
	switch max(lf, crlf, cr) {
	case lf:
		return "\n"
	case crlf:
		return "\r\n"
	}
	return "\r"
}
