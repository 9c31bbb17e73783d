// Package textfile reads a text file as people save it, and writes it back in
// the same form: what is decoded and encoded again is the same, byte for byte.
package textfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"tickler/scheduler/internal/problem"
)

// ErrNotUTF8 marks text in a legacy code page, such as Windows-1252. Nothing in
// a file says which one, so it is never guessed.
var ErrNotUTF8 error = problem.NotUTF8

const byteOrderMark = "\uFEFF"

// Form is how a file was saved. The zero Form is UTF-8 without a byte order mark.
type Form struct {
	order byteOrder // of UTF-16; nil for UTF-8
	mark  string
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// Decode reads UTF-8 or UTF-16, with or without a byte order mark. Line endings
// stay as they are. Every error says how to fix the file.
//
// With [ErrNotUTF8] it still returns the text, stray bytes included, for a caller
// that can use the other lines.
func Decode(content []byte) (string, Form, error) {
	if bytes.HasPrefix(content, []byte("\xff\xfe\x00\x00")) || bytes.HasPrefix(content, []byte("\x00\x00\xfe\xff")) {
		return "", Form{}, problem.UTF32
	}
	form := Form{order: orderOf(content)}
	text := string(content)
	if form.order != nil {
		units := make([]uint16, len(content)/2)
		for i := range units {
			units[i] = form.order.Uint16(content[2*i:])
		}
		text = string(utf16.Decode(units))
		if !bytes.Equal(form.Encode(text), content) {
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

// orderOf returns the byte order of UTF-16 content, or nil. Without a mark it goes
// by the zero half of each ASCII character.
func orderOf(content []byte) byteOrder {
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		return binary.LittleEndian
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		return binary.BigEndian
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
		return binary.LittleEndian
	case zeros[0] > max(enough, 4*zeros[1]):
		return binary.BigEndian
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
	text = f.mark + text
	if f.order == nil {
		return []byte(text)
	}
	content := make([]byte, 0, 2*len(text))
	for _, unit := range utf16.Encode([]rune(text)) {
		content = f.order.AppendUint16(content, unit)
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
