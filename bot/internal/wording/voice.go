// Package wording puts what the bot says into the user's language. It is pure,
// and gives plain text, but for Title, which is escaped for Talk. Each language
// has files of its own; an unknown one is English.
package wording

import (
	"strings"
	"time"

	"tickler/bot/internal/parse"
)

// Voice is how one user is spoken to at one moment.
type Voice struct {
	Language   parse.Code
	TwelveHour bool
	// Now is in the user's zone, in which all times are shown.
	Now time.Time
}

// calendarWords is what a language needs to tell times and repeats.
type calendarWords interface {
	timeWords
	repeatWords
}

func (v Voice) calendar() calendarWords {
	if v.Language == parse.Vietnamese {
		return vietnameseCalendar{v}
	}
	return englishCalendar{v}
}

// enumerate lists items with commas, and a word such as "and" before the last.
func enumerate(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// wordsFor puts each item into words.
func wordsFor[T any](items []T, word func(T) string) []string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return words
}

// spaced joins the parts that are not empty.
func spaced(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}
