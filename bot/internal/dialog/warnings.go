package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

// maxRuns bounds the runs of a one-off, or of one event, that are looked at.
const maxRuns = 64

func (it item) warns() bool { return len(it.Job.Schedule.Leads()) > 0 }

// events returns an item as it would stand if it came at its events, and not before them.
func (c *chat) events(it item) item {
	job := it.Job
	job.Schedule.Except.Times = nil
	job.Schedule = job.Schedule.WithLeads()
	return c.withJob(it, job)
}

// namesEvent reports whether a reference picks by the day or time that an item's warnings are for.
func (c *chat) namesEvent(ref intent.Reference, it item) bool {
	return it.warns() && c.matchesTime(ref, c.events(it))
}

// runsFor returns the coming runs of an item that are for one event.
func (c *chat) runsFor(it item, event time.Time) (runs []time.Time) {
	r, _ := c.rule(it) // a refused rule has no runs
	from := c.held.at()
	if planned := c.warningsOf(it, event); len(planned) > 0 && planned[0].After(from) {
		from = planned[0].Add(-time.Second)
	}
	for at := c.next(it, from); !at.IsZero() && !at.After(event); at = c.next(it, at) {
		if r.Occurrence(at).Equal(event) {
			runs = append(runs, at)
		}
	}
	return runs
}

// warningsOf returns when an item's warnings of one event come, or came.
func (c *chat) warningsOf(it item, event time.Time) []time.Time {
	r, _ := rule.New(aloneAt(it, event), event.Location(), time.Time{}) // a refused rule has no runs
	return r.Upcoming(time.Time{}, maxRuns)
}

// aloneAt is a one-off for one of an item's events, with its warnings.
func aloneAt(it item, event time.Time) rule.Schedule {
	s := rule.At(event).WithLeads(it.Job.Schedule.Leads()...)
	s.Holidays = it.Job.Schedule.Holidays
	return s
}

// eventOf says when the event of a one-off's warnings is. It is nil for any other item.
func (c *chat) eventOf(it item) wording.Text {
	events := wording.Events(it.Entry, c.zoneOf(it.owner))
	if events == nil {
		return nil
	}
	return wording.ComingUp(c.withLunarDay(events, c.events(it).Next))
}

// passedWarnings names the warnings of a one-off that it is too late for. It is nil if there are none.
func (c *chat) passedWarnings(it item) wording.Text {
	if !it.warns() || it.repeats() || it.Next.IsZero() {
		return nil
	}
	passed := slices.DeleteFunc(c.warningsOf(it, c.events(it).Next), func(t time.Time) bool { return t.After(c.held.at()) })
	stamps := wording.Each(passed, func(t time.Time) wording.Text { return wording.Stamp(t) })
	return wording.If(len(passed) > 0, wording.WarningsPassed(wording.Count(len(passed)), wording.And(stamps)))
}

// moveEvent reports whether a change is about one event of a series with warnings, and moves it with them.
func (c *chat) moveEvent(it item) bool {
	if !it.repeats() || !it.warns() {
		return false
	}
	event, ok := c.runToMove(c.events(it))
	runs := c.runsFor(it, event)
	if !ok || len(runs) == 0 {
		return false
	}
	job := c.forRun(it, runs[0])
	schedule, question := c.req.Retime(aloneAt(it, event), c.warningsOf(it, event)[0], c.timeSetting())
	switch job.Schedule = schedule; {
	case question != nil:
		c.askAbout(it, *question)
	case !schedule.Once:
		return false
	default:
		c.moveRun(it, event, c.withJob(c.restarted(item{owner: it.owner}), job))
	}
	return true
}

// dropWarnings reports whether the request names only some of an item's warnings, and takes those out.
func (c *chat) dropWarnings(it item) bool {
	named, rest, ok := c.req.Ref.Warning.NamedLeads(it.Job.Schedule)
	if !ok {
		named, rest, ok = c.req.When.NamedLeads(it.Job.Schedule)
	}
	if !ok || len(rest) == 0 {
		return false
	}
	if len(named) == 0 {
		c.say(wording.NotThen(c.line(it)))
	} else if fewer, ok := c.saveFewer(it, it.Job.Schedule.WithLeads(rest...)); ok {
		c.say(wording.Changed(c.line(fewer)))
	}
	return true
}
