package parse

import (
	"time"

	"tickler/bot/internal/when"
	"tickler/scheduler/rule"
)

// settle works out the time, and with that what kind of request it is.
func (o *dialogue) settle(start *Start) Request {
	req := o.Request
	setting := when.Setting{Now: o.at.Now, DefaultTime: o.at.DefaultTime}
	if start != nil {
		setting.Start = start.At.In(o.at.Now.Location())
	}
	var doubt *when.Doubt
	switch {
	case req.Action != "":
		doubt = req.settleCommand(setting)
	case o.draft.start != nil && !o.intended && req.when.IsZero():
		return Request{Action: Other, Remark: StartNamed, Language: req.Language, Title: req.Title}
	case req.when.IsZero() && !o.wantsTime:
		return o.timeless()
	default:
		if req.Title == "" && req.when.Marked() && start != nil {
			req.Title = start.Title
		}
		doubt = req.settleTime(setting)
		if doubt != nil && !o.intended && o.chatter(*doubt) {
			return Request{Action: Other, Language: req.Language}
		}
	}
	if doubt != nil {
		req.Action, req.Question = Ask, &Question{About: MissingTime, Subject: req.Title, Lunar: req.Lunar, Doubt: *doubt}
	}
	return req
}

// chatter says that a message with no verb only mentions a time: "see you later".
func (o *dialogue) chatter(doubt when.Doubt) bool {
	return o.Title != "" && !o.when.HasTime() && !o.when.Repeats() &&
		(doubt.Reason == when.Past || o.when.Doubtful() && !o.when.HasDay())
}

// timeless settles a request that says nothing of a time.
func (o *dialogue) timeless() Request {
	req := o.Request
	pointed := req.Ref.It || len(req.Ref.Numbers) > 0
	switch {
	case !o.intended && !o.task:
		return Request{Action: Other, Language: req.Language}
	case o.now || o.alert && req.Title == "" && !pointed:
		req.Action = Notify
	case req.Title != "":
		req.Action, req.Question = Task, &Question{About: MissingTime, Optional: true}
	case o.task:
		req.Action, req.Question = Ask, &Question{About: MissingTitle}
	default:
		req.Action, req.Question = Ask, &Question{About: MissingTime, Doubt: when.Doubt{Reason: when.NoTime}}
	}
	return req
}

func (r *Request) settleTime(at when.Setting) *when.Doubt {
	result, doubt := r.when.Resolve(at)
	r.NeedsZone, r.Lunar = result.NeedsZone, result.Lunar
	if r.Action = Remind; r.when.Repeats() || doubt == nil && !result.Schedule.Once {
		r.Action, r.Recurrence = Schedule, recurrenceOf(result.Period)
	}
	if doubt != nil {
		return doubt
	}
	r.Schedule, r.ShortMonth = result.Schedule, result.ShortMonth
	if r.Title == "" && len(r.Ref.Numbers) == 0 {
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

func (r *Request) settleCommand(at when.Setting) (doubt *when.Doubt) {
	switch {
	case r.Set.DefaultTime != nil:
		c, ok := r.when.Clock()
		if r.Set.DefaultTime = &c; !ok {
			r.Set.DefaultTime = nil
			return &when.Doubt{Reason: when.NoClock}
		}
	case r.when.IsZero():
	case r.Action == List:
		r.From, r.Until, _ = r.when.Dates(at.Now) // a list that shows too much does no harm
	case r.Action == Skip:
		r.Days, doubt = r.when.Stretches(at.Now)
	case r.Action == Pause:
		days, _ := r.when.Stretches(at.Now)
		if r.Resumes, doubt = r.when.End(at.Now); len(days) > 1 || len(days) == 1 && days[0].From.Compare(rule.DateOf(at.Now)) > 0 {
			r.Days, r.Resumes = days, rule.Local{}
		}
	case r.Action == Snooze:
		var result when.Result
		result, doubt = r.when.Postponed(at.Now).Resolve(at)
		r.Schedule, r.NeedsZone = result.Schedule, result.NeedsZone
	case r.Action == Change:
		r.NeedsZone, r.Lunar = !r.when.Exact() && !r.when.Shifted(), r.when.Lunar()
	}
	return doubt
}

// Retime is the schedule that a Change makes of an old one, whose next firing is
// oldNext. What is not said stays.
func (r Request) Retime(old rule.Schedule, oldNext time.Time, at Situation) (rule.Schedule, *Question) {
	result, doubt := r.when.Retime(when.Old{Schedule: old, Next: oldNext, Around: r.Ref.Clock}, when.Setting{Now: at.Now, DefaultTime: at.DefaultTime})
	if doubt != nil {
		return old, &Question{About: MissingTime, Doubt: *doubt}
	}
	return result.Schedule, nil
}
