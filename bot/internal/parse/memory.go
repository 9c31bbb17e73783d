package parse

import (
	"slices"
	"time"
)

const (
	// questionLife is how long a question stays answerable.
	questionLife = 24 * time.Hour
	// mostAnswers bounds the answers that are kept for one request.
	mostAnswers = 6
)

// Memory is the open question and the named start of one user in one room. Its
// zero value is neither. It holds the user's own messages, which are read afresh
// with each answer, so that what is stored does not depend on how they are read.
type Memory struct {
	// Said is the request that a question is open about, and its answers so far.
	Said []Message `json:"said,omitempty"`
	// Optional says that the request was carried out all the same.
	Optional bool `json:"optional,omitempty"`
	// Answered is a Change and its answers, in case that Asking opens it again.
	Answered []Message `json:"-"`
	Start    *Start    `json:"start,omitempty"`
}

// Message is something that the user wrote.
type Message struct {
	Text string    `json:"text"`
	At   time.Time `json:"at"`
	// Reply says that it replied to a delivered reminder.
	Reply bool `json:"reply,omitempty"`
}

// Waiting says that a question is open without which nothing was set.
func (m Memory) Waiting() bool { return len(m.Said) > 0 && !m.Optional }

// Asking opens a question about a message that Understand had no question about,
// such as a Change for which Retime has one. If the message was itself an answer,
// the request that it answered stays open.
func (m Memory) Asking(text string, at time.Time) Memory {
	if len(m.Answered) > 0 && m.Answered[len(m.Answered)-1].Text == text {
		return Memory{Said: m.Answered, Start: m.Start}
	}
	return Memory{Said: []Message{{Text: text, At: at}}, Start: m.Start}
}

// current leaves out what has lapsed.
func (m Memory) current(now time.Time) Memory {
	if n := len(m.Said); n > 0 && now.Sub(m.Said[n-1].At) > questionLife {
		m.Said = nil
	}
	if m.Start != nil && now.Sub(m.Start.Named) > startLife {
		m.Start = nil
	}
	m.Answered = nil
	return m
}

// with adds a message to the request and its answers.
func with(said []Message, next Message) []Message {
	if len(said) > mostAnswers {
		said = slices.Delete(slices.Clone(said), 2, 3)
	}
	return append(slices.Clip(said), next)
}
