package dialog

import (
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/marks"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// withQuestionIfDone reads a message as a request for history, if it asks whether a reminder that exists was done.
func (c *chat) withQuestionIfDone(m Message) Message {
	q := m.Meaning.IfDone
	if q == nil {
		return m
	}
	if coming, _ := c.askedAbout(c.visible(), q.Words); len(coming) == 0 && len(c.runsAskedAbout(q.Words)) == 0 {
		m.Meaning.IfDone = nil
		return m
	}
	history := intent.Request{Action: intent.History, Language: m.Meaning.Draft.Language}
	m.Meaning = intent.Message{At: m.Meaning.At, Draft: intent.Draft{Request: history}, IfDone: q}
	return m
}

// answerIfDone answers from the marks. The bot knows only what it was told, so it never says that a thing was not done.
func (c *chat) answerIfDone(q intent.IfDone) {
	runs := c.runsAskedAbout(q.Words)
	if len(runs) == 0 {
		coming, _ := c.askedAbout(c.visible(), q.Words)
		c.sayEach(coming, func(it item) wording.Text { return wording.NoDoneYet(c.line(it)) })
		c.say(c.marksLost(c.today()))
		return
	}
	day := q.Day
	if day.IsZero() {
		day = c.dateOf(runs[0].firing.At)
	}
	shown := only(runs, func(it item) bool { return c.dateOf(it.firing.At) == day })
	shown = shown[:min(len(shown), maxHistory)]
	slices.Reverse(shown)
	c.sayEach(shown, func(it item) wording.Text { return runLine(*it.firing, c.whoSaidDone(*it.firing)) })
	c.say(wording.If(len(shown) == 0, wording.NoDoneThatDay(wording.Day(day), wording.Title(runs[0].Job.Text))))
	if len(shown) > 0 {
		c.refer(shown[len(shown)-1].asFound())
	}
	// A "done" that came very early went to the run before, and is still worth knowing of.
	last := slices.IndexFunc(c.world.Marks, func(m marks.Mark) bool {
		return slices.ContainsFunc(runs, func(it item) bool { return m.IsOf(*it.firing) })
	})
	if last >= 0 && !slices.ContainsFunc(shown, func(it item) bool { return len(c.marksOf(*it.firing)) > 0 }) {
		c.say(wording.LastDone(wording.Moment(c.world.Marks[last].At)))
	}
	c.say(c.marksLost(day))
}

// marksLost warns that what is known of a day may lack what was said before a backup was restored.
func (c *chat) marksLost(day rule.Date) wording.Text {
	until := c.world.MarksLostUntil
	return wording.If(!until.IsZero() && c.dateOf(until).Compare(day) >= 0, wording.MarksLost(wording.Stamp(until)))
}

// askedAbout picks items by their title, and else by whom they are for. If the words name an
// addressee, a title that has only that name does not count: "1:1 with Tom" is not Tom's to do.
func (c *chat) askedAbout(items []item, words intent.Name) (picked []item, byTitle bool) {
	theirs := only(items, func(it item) bool { return words.Mentions(c.namesOfAddressees(c.asShown(it))).Words > 0 })
	others := only(items, func(it item) bool {
		return !slices.ContainsFunc(theirs, func(their item) bool { return c.isNamedOnlyFor(it, their, words) })
	})
	for _, among := range [][]item{theirs, others} {
		if named, how := mentioned(among, words); named != nil && (!how.Rival || len(theirs) > 0) {
			return named, true
		}
	}
	return theirs, false
}

// isNamedOnlyFor says that all that the words have of an item's title is the name of another's addressee.
func (c *chat) isNamedOnlyFor(it, other item, words intent.Name) bool {
	names := c.namesOfAddressees(other)
	return words.Mentions(names+", "+it.text()).Words == words.Mentions(names).Words
}

// runsAskedAbout returns the past runs that the words pick, or else those of the reminder at hand, newest first.
func (c *chat) runsAskedAbout(words intent.Name) []item {
	runs := c.pastRuns()
	if picked, byTitle := c.askedAbout(runs, words); byTitle || words.HasSpecific() || len(runs) == 0 {
		return picked
	}
	meant := runs[0].subject()
	if about := c.message.About; about != nil {
		meant = *about
	}
	return only(runs, func(it item) bool { return it.owner == meant.Owner && it.ID == meant.ID })
}

func (c *chat) namesOfAddressees(it item) string {
	names := slices.Clone(it.Job.Addressees)
	for _, id := range it.Job.Addressees {
		names = append(names, c.Voice.Render(c.nameOf(id)))
	}
	return strings.Join(names, ", ")
}

// pastRuns returns the runs that have arrived or have a mark, as far as this room may see them, newest first.
func (c *chat) pastRuns() (runs []item) {
	seen := map[string]bool{}
	add := func(f scheduler.Firing, cameHere bool) {
		it := asFired(f)
		if cameHere {
			it.firing = &f
		}
		if !seen[f.Key()] && c.maySee(it) {
			it.firing = &f
			seen[f.Key()], runs = true, append(runs, it)
		}
	}
	for _, d := range c.world.Deliveries {
		if d.Outcome == outbox.Done {
			add(d.Firing, true)
		}
	}
	for _, m := range c.world.Marks { // these include the other owners' private ones
		add(m.Run, scheduler.Owner(m.By) == c.speaker)
	}
	slices.SortStableFunc(runs, func(a, b item) int { return b.firing.At.Compare(a.firing.At) })
	return runs
}

func runLine(run scheduler.Firing, remark wording.Text) wording.Text {
	return wording.Aside(wording.Dashed(wording.Stamp(run.At), wording.Title(run.Job.Text)), remark)
}

// whoSaidDone words a run's marks, and names the other addressees.
func (c *chat) whoSaidDone(run scheduler.Firing) wording.Text {
	all := c.marksOf(run)
	if len(all) == 0 {
		return wording.NobodySaidDone
	}
	silent := run.Job
	if len(silent.Addressees) > 0 && c.world.InGroup() {
		silent.Addressees = deliver.Awaited(run, c.world.Members, c.world.Rights.Bot)
	}
	silent.Addressees = slices.DeleteFunc(slices.Clone(silent.Addressees), func(id string) bool {
		return deliver.IsCrowd(id) || slices.ContainsFunc(all, func(m marks.Mark) bool { return string(m.By) == id })
	})
	const mostNamed = 10
	said := wording.Each(all[:min(len(all), mostNamed)], c.saidDone)
	return wording.Joined{Separator: "; ", Parts: append(said,
		wording.If(len(all) > mostNamed, wording.AndMore(wording.Count(len(all)-mostNamed))),
		wording.If(len(silent.Addressees) > 0 && c.mayNameOthers(run), wording.NoWordFrom(c.whom(silent))))}
}

func (c *chat) saidDone(m marks.Mark) wording.Text {
	when := wording.Text(wording.AtTime(m.At))
	if c.dateOf(m.At) != c.dateOf(m.Run.At) {
		when = wording.Moment(m.At.Truncate(time.Minute))
	}
	switch {
	case scheduler.Owner(m.By) == c.speaker:
		return wording.YouSaidDone(when)
	case !c.mayNameOthers(m.Run):
		return wording.SomeoneSaidDone(when)
	case m.Name != "":
		return wording.SaidDone(wording.Title(m.Name), when)
	}
	return wording.SaidDone(c.nameOf(string(m.By)), when)
}

// mayNameOthers is false for an addressee in private, who may not know the others.
func (c *chat) mayNameOthers(run scheduler.Firing) bool {
	return c.world.InGroup() || run.Owner == c.speaker
}
