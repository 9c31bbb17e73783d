package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/tasks"
	"tickler/nextcloud"
	"tickler/scheduler"
)

const (
	// exchangeLife is Talk's limit for an edit, and as long again to notice one.
	exchangeLife = 48 * time.Hour
	maxExchanges = 30
)

// exchange is a request, the answers that it had, and what it did. It is kept so
// that an edit of one of those messages can replace that.
type exchange struct {
	Steps []step `json:"steps"`
	// At is when it was last acted on.
	At time.Time `json:"at"`
	writes
	// Sets says that it asked for something new; Final, that it did what cannot be taken back.
	Sets  bool `json:"sets,omitempty"`
	Final bool `json:"final,omitempty"`
	// Outdated is what it did before an edit, as far as that is yet to be replaced.
	Outdated writes `json:"old,omitzero"`
}

// writes are changes to a user's jobs and tasks.
type writes struct {
	Changes []scheduler.Change `json:"changes,omitempty"`
	Tasks   []tasks.Edit       `json:"tasks,omitempty"`
}

func (w writes) count() int { return len(w.Changes) + len(w.Tasks) }

// whole counts what is outdated with the rest of what an exchange did.
func (e exchange) whole() exchange {
	e.writes, e.Outdated = writes{slices.Concat(e.Outdated.Changes, e.Changes), slices.Concat(e.Outdated.Tasks, e.Tasks)}, writes{}
	return e
}

// step is a message of an exchange, and the question that it answered.
type step struct {
	Message
	Asked intent.Question `json:"asked,omitzero"`
}

func (e exchange) has(id nextcloud.MessageID) bool {
	return slices.ContainsFunc(e.Steps, func(s step) bool { return s.ID == id })
}

func (e exchange) didSomething() bool { return e.count() > 0 }

func (s State) exchangeWith(id nextcloud.MessageID) (exchange, bool) {
	for _, e := range slices.Backward(s.Exchanges) {
		if e.has(id) {
			return e, true
		}
	}
	return exchange{}, false
}

// WithExchange gives an edited message the others of its exchange, if that is remembered.
func (s State) WithExchange(m Message) Message {
	e, _ := s.exchangeWith(m.ID)
	for _, step := range e.Steps {
		if step.ID == m.ID {
			m.Addressed, m.About = m.Addressed || step.Addressed, step.About // an edit may lose the mention
			step.Message = m
			step.Exchange = nil
		}
		step.Sent, step.At = step.FirstSent(), m.At
		m.Exchange = append(m.Exchange, step.Message)
	}
	return m
}

// forgetExchange drops the one with a message, and those that are too old to be edited.
func (c *chat) forgetExchange(id nextcloud.MessageID) {
	c.State.Exchanges = slices.DeleteFunc(slices.Clone(c.State.Exchanges), func(e exchange) bool {
		return e.has(id) || c.world.Now.Sub(e.At) > exchangeLife
	})
}

func (c *chat) keepExchange(e exchange) {
	c.forgetExchange(e.Steps[0].ID)
	c.State.Exchanges = appendLatest(c.State.Exchanges, e, maxExchanges-1)
}

// remembered is guarded for the request at hand, and adds what that does to its exchange.
func (c *chat) remembered(act func()) {
	h, req, asked := c.held, c.req, c.asked
	c.takeBack(h.request().ID)
	e, known := c.State.exchangeWith(h.request().ID)
	changes, edits := len(c.changes), len(c.Tasks)
	c.guarded(act)

	if !known {
		e.Steps = []step{{Message: h.Said[0]}}
	}
	if last := h.Said[len(h.Said)-1]; !e.has(last.ID) {
		e.Steps = append(slices.Clip(e.Steps), step{last, asked})
	}
	e.At, e.Sets, e.Final = c.message.At, h.asksForNew(req), e.Final || c.Record != nil || c.Alert != nil || len(c.Marks)+len(c.Notices) > 0
	if req.Action != intent.Settings { // what follows from a setting belongs to the requests that waited for it
		e.Tasks = slices.Concat(e.Tasks, c.Tasks[edits:])
		for _, change := range c.changes[changes:] {
			e.Changes, e.Final = withChange(slices.Clip(e.Changes), change.Change), e.Final || change.owner != c.speaker
		}
	}
	c.keepExchange(e)
}

func (h Held) asksForNew(req intent.Request) bool {
	return len(h.parts()) > 0 || setsSomething(req) || req.Action == intent.Task || req.Action == intent.Notify
}
