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
	remarks = slices.DeleteFunc(slices.Clone(remarks), func(t Text) bool { return t == nil })
	if len(remarks) == 0 {
		return line
	}
	return Aside(line, joinEach(remarks, listRemarks))
}
