package cronfile

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

// maxRoomName is the longest that Talk allows.
const maxRoomName = 255

// parseRoomOrName takes a link for its token, and any other line of text as it is.
func parseRoomOrName(text string) (string, error) {
	isLink := strings.Contains(text, "/call/") || strings.Contains(text, "://")
	if isLink || !utf8.ValidString(text) || utf8.RuneCountInString(text) > maxRoomName || strings.ContainsFunc(text, unicode.IsControl) {
		return parseRoom(text)
	}
	return text, nil
}

// readRefuse keeps each entry as it is written, since it may have to equal another file's text.
func readRefuse(s *Settings, v value) error {
	if v.kind != unstable.Array {
		v.items = []value{v}
	}
	entries := []string{}
	for _, item := range v.items {
		entry, err := item.single()
		if err != nil {
			return err
		}
		if trim(entry) != "" {
			entries = append(entries, entry)
		}
	}
	s.Refuse = &entries
	return nil
}

func writeRefuse(s *Settings) string {
	if s.Refuse == nil {
		return ""
	}
	return cmp.Or(quoteList(*s.Refuse, func(entry string) string { return entry }), "[]")
}
