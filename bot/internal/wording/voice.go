// Package wording puts what the bot says into the user's language. A Text is a
// sentence of the catalogue with its values, and a Voice renders it. It is pure,
// and knows no language: the words are in config/locales.
package wording

import (
	"time"

	"tickler/bot/internal/locale"
	"tickler/nextcloud"
)

// Voice is how one user is spoken to at one moment.
type Voice struct {
	Language   locale.Code
	TwelveHour bool
	// Now is in the user's zone, in which all times are shown.
	Now time.Time
	// Plain is for an email or a terminal. Otherwise users' words are escaped for Talk.
	Plain bool
	// AnyDay leaves out "today" and "tomorrow", for words that may be read on another day.
	AnyDay bool
}

func (v Voice) escape(text string) string {
	if v.Plain {
		return text
	}
	return nextcloud.EscapeInvisibly(text)
}
