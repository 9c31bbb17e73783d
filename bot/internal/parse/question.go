package parse

import "tickler/bot/internal/when"

// Missing is what a question is about, as `tickler parse --jsonl` names it.
type Missing string

// What can be missing.
const (
	MissingTime  Missing = "datetime"
	MissingTitle Missing = "title"
)

// Question is the one thing to ask about a request.
type Question struct {
	About Missing
	// Optional says that the request is carried out without an answer.
	Optional bool
	// Subject is the title so far, and Lunar says that its date was a lunar one.
	Subject string
	Lunar   bool
	// Doubt says what is wrong with the time.
	when.Doubt
}
