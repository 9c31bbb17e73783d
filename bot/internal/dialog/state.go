package dialog

import (
	"cmp"
	"hash/crc32"
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// State is what is remembered of one user in one room.
type State struct {
	// Handled are the last messages that have had a turn. Ids do not always come in order.
	Handled []receipt `json:"handled"`
	Pending Pending   `json:"pending,omitzero"`
	// Start is what marks count from: "20 minutes in".
	Start *intent.Start `json:"start,omitempty"`
	// Listed is what each number of the last list stands for.
	Listed []deliver.Subject `json:"listed,omitempty"`
	// ListedRuns are their times, if it was an agenda. A zero one stands for the whole reminder.
	ListedRuns []time.Time `json:"listed_runs,omitempty"`
	// It is what was last spoken of.
	It   *deliver.Subject `json:"it,omitempty"`
	ItAt time.Time        `json:"it_at,omitzero"`
	// Misses counts the last messages in a row that were not understood.
	Misses int `json:"misses,omitempty"`
	// CalendarStarted is when the calendar was switched on, if the last message did that.
	CalendarStarted time.Time `json:"calendar_started,omitzero"`
	// Snoozes are the latest, oldest first.
	Snoozes []snooze `json:"snoozes,omitempty"`
	// Exchanges are those that can still be edited, oldest first.
	Exchanges []exchange `json:"exchanges,omitempty"`
}

// receipt tells a message, and whether it has been edited since.
type receipt struct {
	ID  nextcloud.MessageID `json:"id"`
	Sum uint32              `json:"sum"`
	// Of is the edited message, if ID is that of an edit.
	Of nextcloud.MessageID `json:"of,omitempty"`
	// Unaddressed says that the message was not addressed to the bot.
	Unaddressed bool `json:"unaddressed,omitempty"`
}

func (r receipt) message() nextcloud.MessageID { return cmp.Or(r.Of, r.ID) }

// maxReceipts exceeds a page of messages, which is the most that comes twice.
const maxReceipts = 110

func receiptOf(m Message) receipt {
	r := receipt{ID: m.TurnID(), Sum: crc32.ChecksumIEEE([]byte(m.Text)), Unaddressed: !m.Addressed}
	if m.Edit != 0 {
		r.Of = m.ID
	}
	return r
}

func (s State) withReceipt(m Message) []receipt {
	return appendLatest(s.Handled, receiptOf(m), maxReceipts)
}

// appendLatest adds an item to a copy of the latest ones.
func appendLatest[T any](items []T, item T, latest int) []T {
	return append(slices.Clone(items[max(len(items)-latest, 0):]), item)
}

// Had reports whether a message or an edit has had its turn. So has an edit that
// leaves the message as it was last taken: Talk gives only the newest words.
func (s State) Had(m Message) bool {
	now := receiptOf(m)
	if slices.ContainsFunc(s.Handled, func(r receipt) bool { return r.ID == now.ID }) {
		return true
	}
	for _, r := range slices.Backward(s.Handled) {
		if r.message() == m.ID {
			return m.Edit == 0 || r.Sum == now.Sum && (!r.Unaddressed || now.Unaddressed)
		}
	}
	return false
}

// latest is the message that was last taken, or 0.
func (s State) latest() nextcloud.MessageID {
	if len(s.Handled) == 0 {
		return 0
	}
	return s.Handled[len(s.Handled)-1].message()
}

// Expects reports whether a message that is not addressed to the bot may be an
// answer. One from before the question is not, though it can be read again;
// nor is a reply to someone else.
func (s State) Expects(m Message) bool {
	return s.Pending.JustAsked && (m.Quote == nil && !m.ToRoot || s.AskedInThreadOf(m)) && m.ID > s.Handled[len(s.Handled)-1].ID
}

// AskedInThreadOf reports whether a message is a plain post in the thread of the open question.
func (s State) AskedInThreadOf(m Message) bool {
	inThread := func(said Message) bool { return said.Thread == m.Thread || said.ID == m.Thread }
	return m.ToRoot && slices.ContainsFunc(s.Pending.Held, func(h Held) bool { return slices.ContainsFunc(h.Said, inThread) })
}

// Person is what is remembered of one user, in any room.
type Person struct {
	// Language is the last that they clearly wrote in.
	Language locale.Code `json:"language,omitempty"`
	// NextcloudLanguage is looked up only if they have no other.
	NextcloudLanguage locale.Code `json:"-"`
	// TwelveHour says that their first time of day had am or pm. Those belong to its ClockLanguage.
	TwelveHour    bool        `json:"twelve_hour,omitempty"`
	ClockLanguage locale.Code `json:"clock_language,omitempty"`
	// Welcomed says that they have been shown their folder.
	Welcomed bool `json:"welcomed,omitempty"`
	// Introduced says that a reminder from someone else has told them what the bot is and how to stop it.
	Introduced bool `json:"introduced,omitempty"`
	// OwnChat was theirs at that time, if they had one. It shows when the id has passed to someone else.
	OwnChat nextcloud.RoomToken `json:"own_chat,omitempty"`
	// Paused are the jobs that they paused by chat. The file does not tell those from the ones disabled by hand.
	Paused []scheduler.ID `json:"paused,omitempty"`
	// Stamps are those of their latest one-offs' names, which may have left the file.
	Stamps []int64 `json:"stamps,omitempty"`
}

// OwnLanguage is empty if the person has none that the bot speaks.
func (p Person) OwnLanguage(settings scheduler.Settings) locale.Code {
	return cmp.Or(locale.Code(settings.Language), p.Language, p.NextcloudLanguage)
}

// Voice is how to speak to the person when no message of theirs shows a language.
func (p Person) Voice(settings scheduler.Settings, now time.Time) wording.Voice {
	language := cmp.Or(p.OwnLanguage(settings), locale.English)
	return wording.Voice{Language: language, TwelveHour: p.usesTwelveHours(settings, language), Now: now}
}

// usesTwelveHours goes by what the person last chose, or else first wrote.
func (p Person) usesTwelveHours(settings scheduler.Settings, language locale.Code) bool {
	if settings.Clock != "" {
		return settings.Clock == wording.Clock12
	}
	return p.TwelveHour && cmp.Or(p.ClockLanguage, language) == language
}
