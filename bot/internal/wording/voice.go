// Package wording puts what the bot says into the user's language. It is pure,
// and gives plain text, but for Title, which is escaped for Talk. Each language
// has files of its own; an unknown one is English.
package wording

import (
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
