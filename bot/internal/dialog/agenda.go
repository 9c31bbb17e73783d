package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// maxRunsShown is the most lines that one reminder gets in an agenda. One that comes
// more often gets a single line with its repeat, so that it hides no other.
const maxRunsShown = 24

// listedRun is a line of an agenda. The item has the run's time, text and people.
type listedRun struct {
	item
	occurrence time.Time
	// all says that the line stands for all the runs of the reminder.
	all bool
}

// Agenda is what is still to come today, of all that a user could list in the
// snapshot's room. It is nil for an empty day.
func Agenda(user nextcloud.UserID, world Snapshot) wording.Text {
	c := &chat{
		Decision: Decision{Voice: world.Person.Voice(world.Settings, world.Now)},
		world:    world, speaker: scheduler.Owner(user), settings: world.Settings,
	}
	runs := c.runsOn(c.visible(), c.today(), c.today())
	lines := wording.Each(runs, func(r listedRun) wording.Text {
		return c.agendaLine(r, wording.Clock(rule.ClockOf(r.Next.In(c.zone()))))
	})
	return wording.If(len(runs) > 0, wording.Lines(wording.AgendaFor(wording.Day(c.today())), wording.List{Marker: wording.Dashes, Items: lines}))
}

// runsOn returns the coming runs of some items on some days, by time.
func (c *chat) runsOn(items []item, from, until rule.Date) (all []listedRun) {
	start, end := c.instant(rule.Local{Date: from}), c.instant(rule.Local{Date: until.AddDays(1)})
	for _, it := range only(items, func(it item) bool { return !it.Next.IsZero() && it.Next.Before(end) && !it.Job.Agenda }) {
		var runs []listedRun
		after, seen := slices.MaxFunc([]time.Time{start, it.Next}, time.Time.Compare).Add(-time.Second), 0
		for run := range it.Job.Runs(c.zoneOf(it.owner), it.Since, after) {
			if !run.At.Before(end) {
				break
			}
			r := listedRun{item: it, occurrence: run.Occurrence}
			if r.Job, r.Next = it.Job.ForTurn(run.Turn), run.At; c.getsRun(r.item) {
				runs = append(runs, r)
			}
			if seen++; seen > maxRunsShown {
				runs = runs[:min(len(runs), 1)]
				for i := range runs {
					runs[i].Job, runs[i].all = it.Job, true
				}
				break
			}
		}
		all = append(all, runs...)
	}
	slices.SortStableFunc(all, func(a, b listedRun) int { return a.Next.Compare(b.Next) })
	return all
}

// getsRun is false in private for a run of someone else's that is another's turn, or that the speaker has skipped.
func (c *chat) getsRun(run item) bool {
	firing := run.asJob()
	firing.At = run.Next
	return c.isOwn(run) || c.world.InGroup() ||
		run.addresses(c.speaker) && !slices.ContainsFunc(c.refusals(), func(r deliver.Refusal) bool { return r.Covers(firing) })
}

func (c *chat) agendaLine(r listedRun, at wording.Text) wording.Text {
	it := c.asShown(r.item)
	return wording.WithRemarks(wording.Dashed(at, wording.Urgent(wording.Title(it.Job.Text), it.Job)), slices.Concat([]wording.Text{
		wording.If(r.all, wording.Repeat(it.Job.Schedule)),
		wording.If(r.occurrence.After(r.Next), wording.AheadOf(wording.Stamp(r.occurrence))),
		wording.If(it.Unsaved, wording.MarkUnsaved),
	}, c.audienceRemarks(it)))
}

// listRuns shows an agenda, and remembers which run each number stands for.
func (c *chat) listRuns(runs []listedRun) {
	list := wording.List{Marker: wording.Numbers, Items: wording.Each(runs, func(r listedRun) wording.Text { return c.agendaLine(r, wording.Stamp(r.Next)) })}
	c.State.Listed, c.State.ListedRuns, c.State.It = nil, nil, nil
	for _, r := range runs[:len(list.Shown(c.Voice))] {
		if r.all || r.Job.Schedule.Once && len(c.upcoming(r.item, c.held.at(), 2)) < 2 {
			r.Next = time.Time{}
		}
		c.State.Listed, c.State.ListedRuns = append(c.State.Listed, r.subject()), append(c.State.ListedRuns, r.Next)
	}
	c.say(list)
}

// manageListedRuns reports whether a command's numbers stand for single runs of an
// agenda, and then acts on those alone: "skip 3" must not take the next dose instead.
func (c *chat) manageListedRuns() bool {
	req := c.req
	runOf := func(n int) time.Time {
		if n < 1 || n > len(c.State.ListedRuns) {
			return time.Time{}
		}
		return c.State.ListedRuns[n-1]
	}
	forOneRun := req.Action == intent.Cancel || req.Action == intent.Skip && req.When.IsZero() ||
		req.Action == intent.Change && req.Retimes && !req.Adds && !req.When.Repeats() && !req.When.Bounded()
	if !forOneRun || !req.Ref.Day.IsZero() || req.Ref.Repeats || req.Ref.Weekdays != 0 ||
		!slices.ContainsFunc(req.Ref.Numbers, func(n int) bool { return !runOf(n).IsZero() }) {
		return false
	}
	if c.numbered(req.Ref) == nil {
		return true
	}
	for i, n := range req.Ref.Numbers {
		if slices.Contains(req.Ref.Numbers[:i], n) {
			continue
		}
		if it, found := c.find(c.State.Listed[n-1]); found && !runOf(n).IsZero() && !c.stillHasRun(it, runOf(n)) {
			c.say(wording.NumberGone(wording.Count(n)))
			continue
		}
		c.req, c.held.Target = req, nil // the number before may have been of another reminder
		if c.req.Ref.Numbers = []int{n}; !runOf(n).IsZero() {
			day, clock := c.dateOf(runOf(n)), rule.ClockOf(runOf(n).In(c.zone()))
			if c.req.Ref.Clock = &clock; req.Action == intent.Skip {
				c.req.Days = []intent.Stretch{{From: day, Until: day}}
			} else {
				c.req.Ref.Day = day
			}
		}
		made := len(c.changes)
		c.manage()
		c.showChanges(c.changes[made:])
	}
	return true
}

// stillHasRun reports whether a command for a listed run's time would find that run, and not one near it.
func (c *chat) stillHasRun(it item, run time.Time) bool {
	day, clock := c.dateOf(run), rule.ClockOf(run.In(c.zone()))
	near := c.runNear(it, day, day, &clock)
	if near.IsZero() {
		return it.repeats() && it.waits() && run.Before(c.held.at()) // the command ends the nagging
	}
	return near.Equal(run) || slices.Contains(it.Job.Schedule.Moves, rule.Move{From: c.localOf(it, run), To: c.localOf(it, near)})
}
