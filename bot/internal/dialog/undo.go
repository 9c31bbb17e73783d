package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// UndoLife is how long a change can be taken back.
const UndoLife = 7 * 24 * time.Hour

// undoLines are what an undo has to say in the room, and in private.
type undoLines struct{ here, private []wording.Text }

func (l *undoLines) add(line wording.Text, here bool) {
	if here {
		l.here = append(l.here, line)
	} else {
		l.private = append(l.private, line)
	}
}

// undo reverses the record of the speaker's last change, as far as that still stands.
func (c *chat) undo() {
	r := c.world.LastRecord
	if r == nil || c.held.at().Sub(r.At) > UndoLife {
		c.say(wording.NothingToUndo)
		return
	}
	if !c.req.When.IsZero() && (c.dropsDays(*r) || !c.confirmed(wording.AskUndo(wording.Title(c.held.request().Text)))) {
		return
	}
	var lines undoLines
	if old := r.OldSettings; old != nil && *old != (scheduler.Settings{}) {
		c.restoreSettings(*old)
		if old.Refuse == nil {
			lines.add(c.describeSettings(), !c.world.InGroup())
		}
	}
	for _, edit := range slices.Backward(r.Tasks) {
		inverse := edit.Inverse()
		c.Tasks = append(c.Tasks, inverse)
		lines.add(wording.TaskEdit(inverse), !c.world.InGroup())
	}
	for _, change := range Reversed(r.Changes) {
		c.undoChange(r.Owner, change, &lines)
	}
	switch {
	case c.Writes() || len(c.changes) > 0:
		c.say(wording.Undone)
		c.cannotBeUndone()
	case r.OldSettings != nil:
		c.say(wording.FirstSetting)
	case len(lines.here)+len(lines.private) > 0:
	case r.Owner != c.speaker:
		c.say(wording.UndoThere)
	default:
		c.say(wording.NothingToUndo)
	}
	if c.say(wording.If(lines.here != nil, wording.List{Items: lines.here})); lines.private != nil {
		c.tellPrivately(wording.List{Items: lines.private})
	}
}

// dropsDays reports whether second thoughts name some days of the series that was just set, and
// leaves those out: for good if they are among a few weekdays, and else once.
func (c *chat) dropsDays(r Record) bool {
	it, _ := c.justConfirmed()
	said, words := c.req.When, c.held.request().Meaning.FollowUp.Words
	isNew := len(r.Changes) == 1 && r.Changes[0].ID == it.ID && r.Changes[0].Old == nil
	if !isNew || !it.repeats() || !said.HasDay() || said.HasTime() || said.Bounded() || words.Mentions(it.text()).Lacks {
		return false
	}
	c.req.Action = intent.Skip
	if days := said.Weekdays(); days != 0 && (said.Repeats() || said.Recurs() && hasFewWeekdays(it.Job.Schedule)) {
		c.req.Ref.Weekdays = days
		c.skipWeekdays([]item{it})
		return true
	}
	days, doubt := said.Stretches(c.timeSetting().Now)
	if doubt == nil {
		c.skipEach([]item{it}, days, nil)
	}
	return doubt == nil
}

// hasFewWeekdays says that a series names its weekdays one by one, and is not for all of a working week.
func hasFewWeekdays(s rule.Schedule) bool {
	const workingWeek = 5
	var days rule.Set
	for _, cron := range s.Cron {
		p, _ := rule.ParseCron(cron) // it is that of a stored job
		days |= p.Weekdays
	}
	return days != 0 && days.Len() < workingWeek
}

func (c *chat) restoreSettings(old scheduler.Settings) {
	c.ownEdit().Settings, c.settings = old, old.Or(c.settings)
	c.Voice.TwelveHour = c.Person.usesTwelveHours(c.settings, c.Voice.Language)
	if zone, err := rule.LoadZone(old.Zone); old.Zone != "" && err == nil {
		c.Voice.Now = c.Voice.Now.In(zone)
	}
}

// undoChange makes one change if it still makes sense.
func (c *chat) undoChange(owner scheduler.Owner, change scheduler.Change, lines *undoLines) {
	current := only(c.jobsOf(owner), func(it item) bool {
		return it.ID == change.ID && (!it.Fired || change.New == nil && !it.finished())
	})
	if exists := len(current) > 0; exists != (change.Old != nil) || exists && change.New != nil && current[0].Job.Equal(*change.New) {
		return
	}
	it := c.restarted(item{Entry: scheduler.Entry{ID: change.ID}, owner: owner})
	if change.New == nil {
		it = current[0]
	} else {
		it = c.withJob(it, *change.New)
	}
	here := c.maySee(it) && (len(current) == 0 || c.maySee(current[0]))
	switch {
	case !here && owner != c.speaker:
		return
	case change.Old != nil && !current[0].Job.Equal(*change.Old):
		lines.add(wording.ChangedSince(c.line(current[0])), here)
		return
	case change.New == nil:
		lines.add(c.cancelled(it), here)
		c.recall(it)
	case it.Next.IsZero() && !it.Job.Disabled:
		lines.add(wording.TooLateToRestore(wording.Title(it.Job.Text)), here)
		return
	default:
		lines.add(wording.Restored(c.line(it)), here)
	}
	change.At = c.held.at()
	if c.changes = append(c.changes, ownedChange{owner, change}); here {
		c.refer(it.subject())
	}
}
