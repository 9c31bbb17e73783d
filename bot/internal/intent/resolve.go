package intent

import (
	"cmp"
	"time"

	"tickler/bot/internal/when"
	"tickler/scheduler/rule"
)

// Request works out the time, and with that what kind of request it is.
func (t Thread) Request() (req Request) {
	req = t.resolve()
	if req.Leftover != "" && !t.anyway && req.Action != Ask && req.Action != Other {
		req.askAboutTime(when.Doubt{Reason: when.Leftover, Words: req.Leftover})
	}
	return req
}

func (t *Thread) resolve() (req Request) {
	d, start := &t.draft, t.context.Start
	req = d.Request
	setting := when.Setting{Now: t.now, DefaultTime: t.context.DefaultTime, Region: t.context.Holidays, TheirZone: t.context.TheirZone}
	if start != nil {
		setting.Start = start.At.In(t.now.Location())
	}
	var doubt *when.Doubt
	switch {
	case req.Action != "":
		doubt = req.resolveCommand(setting)
	case req.Mode == ModeAgenda && !req.When.Repeats() && !req.When.HasTime():
		from, until, _ := req.When.Dates(t.now)
		today := rule.DateOf(t.now)
		return Request{Action: List, Language: req.Language, From: cmp.Or(from, today), Until: cmp.Or(until, today)}
	case d.Foreign:
		return Request{Action: Other, Remark: Foreign}
	case d.Start != nil && !d.HasIntent && req.When.IsZero():
		return Request{Action: Other, Remark: StartNamed, Language: req.Language, Title: req.Title}
	case req.When.IsZero() && !t.wantsTime:
		return d.withoutTime()
	default:
		if req.Title == "" && req.When.Marked() && start != nil {
			req.Title = start.Title
		}
		doubt = req.resolveTime(setting)
		if doubt != nil && d.isSmallTalk(*doubt) {
			return Request{Action: Other, Language: req.Language}
		}
	}
	if doubt != nil {
		req.askAboutTime(*doubt)
	}
	return req
}

func (r *Request) askAboutTime(doubt when.Doubt) {
	r.Action, r.Question = Ask, &Question{About: MissingTime, Subject: r.Title, Lunar: r.Lunar, Doubt: doubt}
}

// isSmallTalk says that a message with no verb only mentions a time: "see you later".
func (d Draft) isSmallTalk(doubt when.Doubt) bool {
	return !d.HasIntent && d.Title != "" && !d.When.HasTime() && !d.When.Repeats() &&
		(doubt.Reason == when.Past || d.When.Doubtful() && !d.When.HasDay())
}

// withoutTime is the request of a draft that says nothing of a time.
func (d Draft) withoutTime() Request {
	req := d.Request
	points := req.Ref.It || len(req.Ref.Numbers) > 0
	switch {
	case !d.HasIntent && !d.ForTasks:
		return Request{Action: Other, Language: req.Language}
	case req.Follow.NamesSomeone() || req.Follow.UnlessReplied: // neither a task nor an alert can wait
		req.askAboutTime(when.Doubt{Reason: when.NoTime})
	case d.Now || d.Alert && req.Title == "" && !points:
		req.Action = Notify
	case req.Title != "":
		req.Action, req.Question = Task, &Question{About: MissingTime, Optional: true}
	case d.ForTasks:
		req.Action, req.Question = Ask, &Question{About: MissingTitle}
	default:
		req.askAboutTime(when.Doubt{Reason: when.NoTime})
	}
	return req
}

func (r *Request) resolveTime(at when.Setting) *when.Doubt {
	result, doubt := r.When.Resolve(at)
	r.NeedsZone, r.Lunar = result.NeedsZone, result.Lunar
	if r.Action = Remind; r.When.Repeats() || doubt == nil && !result.Schedule.Once {
		r.Action, r.Recurrence = Schedule, recurrenceOf(result.Period)
	}
	if doubt != nil {
		return doubt
	}
	r.Schedule, r.ShortMonth = result.Schedule, result.ShortMonth
	if r.Title == "" && len(r.Ref.Numbers) == 0 && len(r.Turns.Texts) == 0 && r.Mode != ModeAgenda {
		r.Question = &Question{About: MissingTitle, Optional: true}
	}
	return nil
}

var recurrences = map[rule.Unit]Recurrence{rule.Hours: Hourly, rule.Days: Daily, rule.Weeks: Weekly, rule.Months: Monthly, rule.Years: Yearly}

func recurrenceOf(period rule.Span) Recurrence {
	if r, ok := recurrences[period.Unit]; ok && period.Count == 1 {
		return r
	}
	return Custom
}

func (r *Request) resolveCommand(at when.Setting) (doubt *when.Doubt) {
	if fewer, ok := r.When.Narrowing(); ok && (r.Action == Skip || r.Action == Pause) { // "skip it between 10pm and 7am" is permanent
		r.Action, r.Retimes, r.When = Change, true, fewer
	}
	switch {
	case r.Set.DefaultTime != nil:
		c, ok := r.When.Clock()
		if r.Set.DefaultTime = &c; !ok {
			r.Set.DefaultTime = nil
			return &when.Doubt{Reason: when.NoClock}
		}
	case r.When.IsZero():
	case r.Remark == WhichDate:
		r.From, _, doubt = r.When.Dates(at.Now)
	case r.Action == List:
		r.From, r.Until, _ = r.When.Dates(at.Now) // a list that shows too much does no harm
	case r.Action == Skip && r.When.EveryWeek() != 0:
		r.Ref.Weekdays = r.When.EveryWeek()
	case r.Action == Skip && r.When.Count() > 0:
	case r.Action == Skip && r.When.Repeats() && !r.When.Bounded() && (r.When.Weekdays() == 0 || r.When.HasTime()):
		doubt = &when.Doubt{Reason: when.Unstorable}
	case r.Action == Skip:
		r.Days, doubt = r.When.Stretches(at.Now)
	case r.Action == Pause:
		days, _ := r.When.Stretches(at.Now)
		if r.Resumes, doubt = r.When.End(at.Now); len(days) > 1 || len(days) == 1 && days[0].From.Compare(rule.DateOf(at.Now)) > 0 {
			r.Days, r.Resumes = days, rule.Local{}
		}
	case r.Action == Snooze:
		var result when.Result
		result, doubt = r.When.Postponed(at.Now).Resolve(at)
		r.Schedule, r.NeedsZone = result.Schedule, result.NeedsZone
	case r.Action == Change:
		r.NeedsZone, r.Lunar = !r.When.Exact() && !r.When.Shifted(), r.When.Lunar()
		doubt = r.When.CheckRegion(at.Region)
	}
	return doubt
}

// Retime is the schedule that a Change makes of an old one, whose next firing is
// oldNext. What is not said stays.
func (r Request) Retime(old rule.Schedule, oldNext time.Time, at when.Setting) (rule.Schedule, *Question) {
	result, doubt := r.When.Retime(when.Old{Schedule: old, Next: oldNext, Around: r.Ref.Clock, Replaced: r.Ref.Replaced, Warning: r.Ref.Warning}, at)
	return result.Schedule, questionOf(doubt)
}

// Added is Retime for a Change that Adds. If apart is set, the schedule has only the new runs.
func (r Request) Added(old rule.Schedule, oldNext time.Time, at when.Setting) (s rule.Schedule, apart bool, q *Question) {
	result, apart, doubt := r.When.Added(when.Old{Schedule: old, Next: oldNext}, at)
	return result.Schedule, apart, questionOf(doubt)
}

func questionOf(doubt *when.Doubt) *Question {
	if doubt == nil {
		return nil
	}
	return &Question{About: MissingTime, Doubt: *doubt}
}
