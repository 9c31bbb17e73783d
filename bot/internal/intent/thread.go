package intent

import (
	"cmp"
	"time"

	"tickler/bot/internal/when"
	"tickler/scheduler/rule"
)

// Context is what a request is worked out against, besides its own time.
type Context struct {
	DefaultTime *rule.Clock
	Holidays    rule.Region
	// Start is what marks count from, if the user has named one.
	Start *Start
	// TheirZone is that of the addressees, if it is known.
	TheirZone string
}

// Thread is a request and the answers that it has had.
type Thread struct {
	draft   Draft
	context Context
	// now is the time of the last message that said something of the time.
	now time.Time
	// wantsTime says that it is no task, though it has no time yet.
	wantsTime bool
	// anyway says that the user has agreed to go on without the leftover words being acted on.
	anyway bool
}

// Fit is how well a message answers a question.
type Fit int

// The fits.
const (
	NoAnswer      Fit = iota
	AnswerAndMore     // "at 5, to call Ann"
	OnlyAnswer        // "at 5"
)

// NewThread begins with a request.
func NewThread(request Message, c Context) Thread {
	return Thread{draft: request.Draft, context: c, now: request.At}
}

// Answer returns the thread with a message taken as the answer to its question.
// If the thread has none, the question is for another time.
func (t Thread) Answer(m Message) (Thread, Fit) {
	req := t.Request()
	q := cmp.Or(req.Question, &Question{About: MissingTime})
	if q.About == MissingTitle {
		return t.withTitle(m)
	}
	next, fit := t, OnlyAnswer
	switch spec, a := &next.draft.When, m.Answer; {
	case q.Reason == when.Leftover && m.Draft.Agrees:
		t.anyway = true
		return t, OnlyAnswer
	case q.Reason == when.WhichZone && m.Zone != "":
		*spec = spec.Amend(when.InZone(m.Zone))
	case q.Reason == when.WhichRegion && a.Region != "":
		*spec = spec.Amend(when.WithHolidays(a.Region))
	case q.Reason == when.WhichCalendar && !a.Calendar.IsZero():
		*spec = spec.Amend(a.Calendar)
	case m.Draft.Start != nil && !m.Draft.HasVerb && spec.Marked():
		fit = AnswerAndMore // the context has the start
	case a.Option > 0 && a.Option <= len(q.Options) && len(q.Options) > 1:
		*spec = spec.Choose(q.Doubt, q.Options[a.Option-1])
	case a.Option > 0:
		return t, NoAnswer
	case !a.Detail.IsZero():
		*spec = spec.Amend(a.Detail)
	case req.Action == Task && m.Draft.Remark == Yes:
		next.wantsTime = true
	case !a.Time.IsZero():
		*spec = spec.Amend(a.Time)
	case m.Draft.IsCorrection() && m.Draft.Ref.IsBare():
		*spec, fit = spec.Amend(m.Draft.When), AnswerAndMore
	case a.Aside != "":
		next.draft, fit = t.draft.withAside(m), AnswerAndMore
	default:
		if next, fit = t.withRest(m.Draft); fit == NoAnswer {
			return t, NoAnswer
		}
	}
	next.now, next.draft.Language = m.At, cmp.Or(t.draft.Language, m.Draft.Language)
	next.draft.TwelveHour, next.draft.TwentyFourHour = next.draft.When.Notation()
	return next, fit
}

// withRest takes a message that has what the request lacks: the time, the subject or both.
func (t Thread) withRest(d Draft) (Thread, Fit) {
	hasSubject := t.draft.Title != "" || t.draft.Action != ""
	switch {
	case d.Action != "" || d.Start != nil || d.Now || d.ForTasks:
		return t, NoAnswer
	case d.Title == "" && d.When.IsZero(), d.Title != "" && hasSubject, d.HasVerb && t.draft.Title == "":
		return t, NoAnswer
	case !d.When.IsZero():
		t.draft.When = t.draft.When.Amend(d.When)
	}
	t.draft.Title, t.wantsTime = cmp.Or(t.draft.Title, d.Title), true
	if t.draft.takeOptions(d); d.Title != "" {
		return t, AnswerAndMore
	}
	return t, OnlyAnswer
}

// withAside takes the time of an answer. Its other words count as if the request had ended with them.
func (d Draft) withAside(answer Message) Draft {
	d.When, d.Leftover = d.When.Amend(answer.Draft.When), cmp.Or(answer.Draft.Leftover, d.Leftover)
	if d.Action == "" && d.Title != "" {
		d.Title += ", " + answer.Answer.Aside
	}
	d.takeOptions(answer.Draft)
	return d
}

// withTitle takes any words that are no request, command or time.
func (t Thread) withTitle(m Message) (Thread, Fit) {
	d := m.Draft
	if d.Action != "" || d.Title == "" || d.Start != nil || d.HasVerb || d.When.HasTime() && !d.When.Doubtful() {
		return t, NoAnswer
	}
	if t.draft.Title = d.Title; !d.When.IsZero() {
		t.draft.Title = m.Answer.Title
	}
	t.draft.takeOptions(d)
	return t, AnswerAndMore
}

func (d *Draft) takeOptions(answer Draft) {
	d.Note, d.Nag = cmp.Or(answer.Note, d.Note), cmp.Or(answer.Nag, d.Nag)
	if f := answer.Follow; f.Each || f.NamesSomeone() {
		f.Each, f.UnlessReplied = f.Each || d.Follow.Each, d.Follow.UnlessReplied
		d.Follow = f
	}
	if answer.Priority != Medium {
		d.Priority = answer.Priority
	}
	if answer.Target != Talk {
		d.Target = answer.Target
	}
}
