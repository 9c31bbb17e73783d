package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

// How long a question can be answered.
const (
	questionLife = 24 * time.Hour
	optionalLife = time.Hour
	confirmLife  = 10 * time.Minute
)

// startLife is how long marks count from a start that was named.
const startLife = 12 * time.Hour

// Kind is what a question asks for. It is stored.
type Kind string

// The kinds.
const (
	AskedForDetail Kind = "detail"  // the time or the title of a request
	AskedForZone   Kind = "zone"    // the user's time zone
	AskedWhich     Kind = "which"   // a number of the last list
	AskedToChoose  Kind = "choose"  // one of several people or rooms
	AskedToConfirm Kind = "confirm" // a yes to cancelling, or to a doubtful reading
)

// Pending is the one open question of a user in a room. Its zero value is none.
type Pending struct {
	Kind Kind      `json:"kind"`
	At   time.Time `json:"at"`
	// Held are the requests that wait for the answer. Only the zone can be awaited by several.
	// Any other question is about the first, and the rest wait for their turn.
	Held []Held `json:"held"`
	// JustAsked says that in a group the next message counts if it is nothing but an answer.
	JustAsked bool `json:"just_asked,omitempty"`

	// About is what the message with the question was about.
	About *deliver.Subject `json:"about,omitempty"`

	// Question is the detail that was asked for.
	Question intent.Question `json:"question,omitzero"`
	// Zone is the one that was offered.
	Zone string `json:"zone,omitempty"`
	// Edited says that a yes would follow an edit.
	Edited bool `json:"edited,omitempty"`
	// ToCancel is what a yes would cancel.
	ToCancel []deliver.Subject `json:"to_cancel,omitempty"`
	// Options are what a Name of the request may mean.
	Name    string   `json:"name,omitempty"`
	Options []Option `json:"options,omitempty"`
}

// Held is a request with the answers that it has had.
type Held struct {
	Said []Message `json:"said"`
	// Target is what it was found to be about, since "it" and the numbers may change meanwhile.
	Target *deliver.Subject `json:"target,omitempty"`
	// FollowUp says that it was taken as being about a reminder that exists.
	FollowUp bool `json:"follow_up,omitempty"`
	// Follows is the message of the request that it changes, if that was not yet set.
	Follows nextcloud.MessageID `json:"follows,omitempty"`
	// Agreed are the ids of the questions about it that have had a yes by the time it is carried out.
	Agreed []string `json:"agreed,omitempty"`
	// Chosen are the ids that its names were said to mean.
	Chosen map[string]string `json:"chosen,omitempty"`
	// Part is its number among several requests in one message; 0 stands for them all.
	// Later are those of the others that wait to be asked about.
	Part  int   `json:"part,omitempty"`
	Later []int `json:"later,omitempty"`
	// Language is one that the user has chosen while the request waits.
	Language locale.Code `json:"language,omitempty"`
}

// request is the message that asked, or its part.
func (h Held) request() Message {
	m := h.Said[0]
	if h.isPart() {
		part := m.Meaning.Parts[h.Part-1]
		m.Text, m.Meaning = part.Text, intent.Message{At: m.Meaning.At, Draft: part.Draft}
	}
	return m
}

// at is when the request was last added to. New schedules count from then.
func (h Held) at() time.Time { return h.Said[len(h.Said)-1].At }

// with adds an answer. Past a few, the second oldest goes.
func (h Held) with(answer Message) Held {
	const maxAnswers = 6
	answer.Part = h.Part
	if h.Said = append(slices.Clone(h.Said), answer); len(h.Said) > maxAnswers+1 {
		h.Said = slices.Delete(h.Said, 2, 3)
	}
	return h
}

// leavesUnset reports whether a request is not carried out until the question is answered.
func (p Pending) leavesUnset() bool {
	return p.Kind == AskedForZone || p.Kind == AskedToChoose || p.Kind == AskedForDetail && !p.Question.Optional
}

// open makes a question the pending one. It reports false for an optional one
// that would displace a question which a request needs, or is about one of several requests.
func (c *chat) open(p Pending) bool {
	if old := c.State.Pending; p.Question.Optional && (old.leavesUnset() || c.held.isPart()) {
		return false
	}
	c.abandonQuestion()
	p.At = c.message.At
	p.JustAsked = p.Question.About != intent.MissingTitle // anything could pass for a title
	if c.State.Pending = p; p.leavesUnset() {
		c.Nudge = wording.Spaced(wording.Mention(c.speaker), wording.StillUnset(wording.Title(c.held.request().Text)))
	}
	return true
}

// closeQuestion ends the pending question, and returns it.
func (c *chat) closeQuestion() Pending {
	p := c.State.Pending
	c.State.Pending, c.Nudge = Pending{}, nil
	return p
}

// abandonQuestion ends the pending question, and names the requests that stay unset.
func (c *chat) abandonQuestion() {
	if p := c.closeQuestion(); p.leavesUnset() {
		for _, h := range p.Held {
			c.sayOfEach(h, wording.LeftUnset)
		}
	}
}

// closeQuestionFor ends the question that a message has passed over. The zone is
// still worth knowing after any message, and a detail after a mere remark.
func (c *chat) closeQuestionFor(req intent.Request) {
	switch p := c.State.Pending; {
	case p.Kind == AskedForZone, c.message.Meaning.IfDone != nil:
	case p.Kind == AskedForDetail && req.Action == intent.Other && (!p.Question.Optional || req.Remark != intent.Thanks):
	default:
		c.abandonQuestion()
	}
}

// closeLapsedQuestion ends a question that is too old to be answered, and returns it.
func (c *chat) closeLapsedQuestion() (lapsed Pending) {
	p, now := &c.State.Pending, c.message.At
	p.JustAsked = false
	p.Held = slices.DeleteFunc(slices.Clone(p.Held), func(h Held) bool { return now.Sub(h.at()) > questionLife })
	if age := now.Sub(p.At); len(p.Held) == 0 || p.Kind == AskedToConfirm && age > confirmLife ||
		p.Question.Optional && (age > optionalLife || c.deliveredSince(p.At)) {
		return c.closeQuestion()
	}
	return Pending{}
}

// deliveredSince reports whether a reminder has come to the speaker in this room after a time.
func (c *chat) deliveredSince(t time.Time) bool {
	return slices.ContainsFunc(c.deliveriesToSpeaker(), func(d deliver.Delivery) bool {
		return d.In(c.world.Room) && d.Ended.After(t.Add(timestampSlack))
	})
}

func (c *chat) noteStart() {
	if named := c.message.Meaning.Draft.Start; named != nil {
		c.State.Start = named
	} else if old := c.State.Start; old != nil && c.message.At.Sub(old.Named) > startLife {
		c.State.Start = nil
	}
}
