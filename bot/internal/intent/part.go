package intent

import "tickler/bot/internal/when"

// MaxParts is the most requests that are taken from one message.
const MaxParts = 50

// Part is one of several requests in a message.
type Part struct {
	// Text is as typed.
	Text  string
	Draft Draft
	// Follows says that its time goes on from that of the part before: see Thread.After.
	Follows bool
	// Ticked says that its check box marks it as done.
	Ticked bool
}

// Drafts are all the readings of a message.
func (m Message) Drafts() []Draft {
	drafts := []Draft{m.Draft, m.FollowUp.Draft}
	for _, p := range m.Parts {
		drafts = append(drafts, p.Draft)
	}
	return drafts
}

// After returns the thread with its time completed by that of the request before it.
func (t Thread) After(before Thread) Thread {
	t.draft.When = t.draft.When.After(before.draft.When, when.Setting{Now: before.now, DefaultTime: t.context.DefaultTime, Region: t.context.Holidays, TheirZone: before.context.TheirZone})
	t.now = before.now
	return t
}
