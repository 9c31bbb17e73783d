package wording

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"tickler/bot/internal/parse"
	"tickler/nextcloud"
)

// Phrase is a sentence in English, with %s for its words. It is also the key
// of its translations.
type Phrase string

var translations = map[parse.Code]map[Phrase]string{parse.Vietnamese: vietnameseReplies}

// homeZones are those that a language's speakers know by another name.
var homeZones = map[parse.Code]map[string]string{parse.Vietnamese: vietnameseZones}

// maxExcerpt is how many characters of a text a list or a confirmation shows.
const maxExcerpt = 200

// Say puts words into a phrase. For Talk, they must be escaped already.
func (v Voice) Say(phrase Phrase, words ...string) string {
	args := make([]any, len(words))
	for i, word := range words {
		args[i] = word
	}
	return fmt.Sprintf(cmp.Or(translations[v.Language][phrase], string(phrase)), args...)
}

// Title is a user's text on one line, escaped for Talk.
func (v Voice) Title(text string) string { return nextcloud.Escape(Excerpt(v.OrUntitled(text))) }

// OrUntitled stands in for a text that was never given.
func (v Voice) OrUntitled(text string) string { return cmp.Or(text, v.Say(untitled)) }

// Zone names a time zone, escaped for Talk.
func (v Voice) Zone(name string) string {
	return cmp.Or(homeZones[v.Language][name], nextcloud.Escape(name))
}

// Excerpt is the start of a text, on one line.
func Excerpt(text string) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > maxExcerpt {
		line = append(line[:maxExcerpt-1], '…')
	}
	return string(line)
}

// Number is a count as a word for Say.
func Number(n int) string { return strconv.Itoa(n) }
