package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
)

func (c *chat) list() {
	if c.req.Ref.Tasks {
		c.listTasks()
		return
	}
	items, from, until := c.visible(), c.req.From, c.req.Until
	named, _ := mentioned(items, c.req.Ref.Name, c.req.Ref.Context)
	if named != nil {
		items = named
	} else if c.held.FollowUp && c.req.Ref.Name.HasSpecific() {
		c.say(wording.NoMatch(wording.Title(c.req.Ref.Name.Text)))
		return
	}
	var runs []listedRun
	if !from.IsZero() {
		runs = c.runsOn(items, from, until)
	}
	// "Is the dentist on Friday?" is answered with when it is.
	byDay := !from.IsZero() && (named == nil || runs != nil)
	if byDay {
		items = only(items, func(it item) bool {
			return slices.ContainsFunc(runs, func(r listedRun) bool { return r.subject() == it.subject() })
		})
	}
	switch {
	case len(runs) > 0:
		c.listRuns(runs)
	case byDay:
		c.say(wording.NothingOn(days(intent.Stretch{From: from, Until: until})))
	case len(items) > 0:
		c.say(c.numberedList(items))
	case c.world.InGroup():
		c.say(wording.NothingInRoom)
	default:
		c.say(wording.NothingSet)
	}
	if len(items) == 1 {
		c.refer(items[0].subject())
		c.say(wording.If(named != nil, c.runsLeft(items[0])))
	}
}

// runsLeft counts what is to come of a series with an end. It is nil for any other.
func (c *chat) runsLeft(it item) wording.Text {
	const mostCounted = 1000
	if it.Job.Schedule.Until.IsZero() {
		return nil
	}
	runs := c.upcoming(it, c.held.at(), mostCounted)
	days := slices.CompactFunc(slices.Clone(runs), func(a, b time.Time) bool { return c.dateOf(a) == c.dateOf(b) })
	if len(runs) == 0 || len(runs) == mostCounted {
		return nil
	}
	return wording.Spaced(wording.RunsLeft(wording.Count(len(runs)), wording.Stamp(runs[len(runs)-1])),
		wording.If(len(days) != len(runs), wording.DaysLeft(wording.Count(len(days)))))
}

// numberedList remembers what each number that is shown stands for.
func (c *chat) numberedList(items []item) wording.Text {
	list := wording.List{Marker: wording.Numbers, Items: wording.Each(items, c.line)}
	c.State.Listed, c.State.ListedRuns, c.State.It = nil, nil, nil
	for _, it := range items[:len(list.Shown(c.Voice))] {
		c.State.Listed = append(c.State.Listed, it.subject())
	}
	return list
}

// line describes an item for a list.
func (c *chat) line(it item) wording.Text {
	if it.task != "" {
		return wording.Title(it.task)
	}
	it = c.asShown(it)
	it.Job.Execute = it.Job.Execute && c.world.Owners[it.owner].MayExecute
	return wording.Job{Entry: it.Entry, Remarks: append(c.audienceRemarks(it), c.promiseRemarks(it)...)}
}

// sayEach says a sentence about each of some items.
func (c *chat) sayEach(items []item, sentence func(item) wording.Text) {
	c.say(wording.If(len(items) > 0, wording.List{Items: wording.Each(items, sentence)}))
}

func days(s intent.Stretch) wording.Text {
	if s.From == s.Until {
		return wording.On(wording.Day(s.From))
	}
	return wording.Range(wording.Day(s.From), wording.Day(s.Until))
}
