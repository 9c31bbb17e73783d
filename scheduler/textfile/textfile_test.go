package textfile_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"tickler/scheduler/textfile"
)

func TestSavedForms(t *testing.T) {
	const text = "# Việc cần làm\r\n- [ ] Tưới cây 🌱 一\n"
	for name, saved := range map[string]encoding.Encoding{
		"UTF-8":             unicode.UTF8,
		"UTF-8 with BOM":    unicode.UTF8BOM,
		"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-16LE with BOM": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE with BOM": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		content, err := saved.NewEncoder().Bytes([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		got, form, err := textfile.Decode(content)
		if err != nil || got != text {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		if again := form.Encode(got); !bytes.Equal(again, content) {
			t.Errorf("%s: encoded as %q, want %q", name, again, content)
		}
	}
}

func TestUnreadableContentNamesTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"one\ncaf\xe9\n":                "line 2: the text is not UTF-8",
		"\xff\xfea\x00b":                "cut off",
		"\xff\xfe\x00\xd8a\x00":         "damaged",
		"\xff\xfe\x00\x00a\x00\x00\x00": "UTF-32",
		"half written\x00\x00\x00\x00":  "zero bytes",
	} {
		if _, _, err := textfile.Decode([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestLegacyBytesAreKept(t *testing.T) {
	const content = "caf\xe9\n"
	text, form, err := textfile.Decode([]byte(content))
	if !errors.Is(err, textfile.ErrNotUTF8) || string(form.Encode(text)) != content {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestLineEnding(t *testing.T) {
	for text, want := range map[string]string{"": "\n", "a\n": "\n", "a\r\nb\r\nc\n": "\r\n", "a\rb\r": "\r"} {
		if got := textfile.LineEnding(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
