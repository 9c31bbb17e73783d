package wording

import "slices"

// What the bot says about the agenda.
var (
	AgendaTitle    = fixed("AgendaTitle")
	AgendaFor      = with1("AgendaFor", "Day")
	AheadOf        = with1("AheadOf", "Time")
	AgendaOfRoom   = fixed("AgendaOfRoom")
	WillSendAgenda = with1("WillSendAgenda", "When")
)

// WithRemarks puts those that are not nil in brackets after a line.
func WithRemarks(line Text, remarks []Text) Text {
	if !slices.ContainsFunc(remarks, func(t Text) bool { return t != nil }) {
		return line
	}
	return Aside(line, Joined{"; ", remarks})
}
