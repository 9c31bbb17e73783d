package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/language"
	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

// justNow is how long a command that names nothing is about what was last spoken of.
const justNow = 30 * time.Minute

// unnamed reports whether the request names no reminder, or only "it".
func (c *chat) unnamed() bool {
	ref := c.req.Ref
	return len(ref.Numbers) == 0 && ref.Words == "" && ref.Day.IsZero() && ref.Clock == nil && !ref.All && !ref.Repeats && !ref.OneOffs
}

// pick finds what a command is about. Words choose among the candidates. If it
// reports false, the reply says why, or asks which.
func (c *chat) pick(candidates []item) ([]item, bool) {
	ref, doubtful := c.req.Ref, false
	switch {
	case len(ref.Numbers) > 0:
		return c.numbered(ref.Numbers)
	case !c.unnamed():
		if it, ok := c.pointedAt(); ok {
			return []item{it}, true
		}
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(it item) bool { return !c.fitsReference(it) })
		if ref.All && len(candidates) > 0 {
			return candidates, true
		}
	case c.heard.About != nil:
		it, ok := c.find(*c.heard.About)
		if later, snoozed := c.earlierSnooze(it); snoozed && it.gone {
			it = later
		}
		if !ok {
			c.say(wording.AlreadyGone)
		}
		return []item{it}, ok
	default:
		within := justNow
		if ref.It {
			within = questionLife
		}
		subject, spoken := c.referent(within)
		if !spoken {
			break
		}
		it, found := c.find(subject)
		switch {
		case found && (ref.It || c.req.Action == language.Change || among(candidates, it)):
			return []item{it}, true
		case ref.It, c.req.Action == language.Change:
			c.say(wording.AlreadyGone)
			return nil, false
		}
		// What is left over is not what was meant, just because it is the only one.
		doubtful = c.req.Action == language.Cancel
	}

	switch {
	case len(candidates) > 1, len(candidates) == 1 && doubtful:
		c.askWhich(candidates)
	case len(candidates) == 1:
		return candidates, true
	case ref.Words != "" && ref.Day.IsZero() && ref.Clock == nil:
		c.say(wording.NoMatch, c.voice.Title(ref.Words))
	default:
		c.say(wording.NoneFits)
	}
	return nil, false
}

// pointedAt returns what a reply or an "it" is about, where a time only picks one of its runs.
func (c *chat) pointedAt() (it item, ok bool) {
	switch ref := c.req.Ref; {
	case ref.Words != "" || ref.All:
		return item{}, false
	case ref.It && c.heard.About == nil:
		return c.it(questionLife)
	case c.heard.About == nil:
		return item{}, false
	}
	it, ok = c.find(*c.heard.About)
	return it, ok && (c.req.Ref.It || c.req.Ref.Clock == nil || c.fitsReference(it))
}

func among(items []item, it item) bool {
	return slices.ContainsFunc(items, func(other item) bool { return other.subject() == it.subject() })
}

// runsToLookAt is enough to meet each time of day of a series that has a few.
const runsToLookAt = 12

func (c *chat) fitsReference(it item) bool {
	ref := c.req.Ref
	switch {
	case ref.Words != "" && !language.Matches(ref.Words, it.text()), !c.fitsKind(it):
		return false
	case ref.Day.IsZero() && (ref.Clock == nil || ref.Words != "" && it.repeats()): // "the evening meds": the time says which run
		return true
	}
	first := it.Next
	if !ref.Day.IsZero() {
		first = c.firstIn(it, ref.Day, ref.Day)
	}
	return !first.IsZero() && (c.names(first) || slices.ContainsFunc(c.upcoming(it, first, runsToLookAt), c.names))
}

func (c *chat) fitsKind(it item) bool {
	ref := c.req.Ref
	if it.task != "" {
		return ref.Tasks || !ref.Reminders && !ref.Repeats && !ref.OneOffs
	}
	return !ref.Tasks && (!ref.Repeats || it.repeats()) && (!ref.OneOffs || !it.repeats())
}

// names reports whether a time is on the day and at the time of day that the request picks by.
func (c *chat) names(at time.Time) bool {
	ref := c.req.Ref
	at = at.In(c.voice.Now.Location())
	switch {
	case !ref.Day.IsZero() && ref.Day != rule.DateOf(at):
		return false
	case ref.Clock == nil:
		return true
	case ref.Rough:
		return at.Sub(rule.Instant(rule.DateOf(at), *ref.Clock, at.Location())).Abs() < partOfDay
	}
	return at.Minute() == ref.Clock.Minute && (at.Hour() == ref.Clock.Hour || ref.EitherHalf && at.Hour()%12 == ref.Clock.Hour%12)
}

// firstIn returns an item's first firing that is yet to come on some days, or zero.
func (c *chat) firstIn(it item, from, until rule.Date) time.Time {
	zone := c.voice.Now.Location()
	at := it.Next
	if start := rule.Instant(from, rule.Clock{}, zone); !at.IsZero() && at.Before(start) {
		at = c.next(it, start.Add(-time.Second))
	}
	if at.IsZero() || rule.DateOf(at.In(zone)).Compare(until) > 0 {
		return time.Time{}
	}
	return at
}

// numbered returns items by their numbers in the last list.
func (c *chat) numbered(numbers []int) (items []item, ok bool) {
	for _, n := range numbers {
		// "Task 1" is not the first of a list of reminders.
		if n < 1 || n > len(c.State.Listed) || !c.fitsKind(item{task: c.State.Listed[n-1].Task}) {
			c.say(wording.NoSuchNumber, wording.Number(n))
			return nil, false
		}
		it, found := c.find(c.State.Listed[n-1])
		if !found {
			c.say(wording.NumberGone, wording.Number(n))
			return nil, false
		}
		if !among(items, it) {
			items = append(items, it)
		}
	}
	return items, true
}

// correctFor is how long a correction is about what was set, whatever has been delivered since.
const correctFor = 2 * time.Minute

// referent returns what was last spoken of or delivered in this room.
func (c *chat) referent(within time.Duration) (deliver.Subject, bool) {
	subject, at := c.State.It, c.State.ItAt
	settled := c.req.Continues || c.req.Action == language.Change && subject != nil && c.heard.At.Sub(at) < correctFor
	last, ok := c.lastDelivery(func(item) bool { return true })
	if ok && last.In(c.room) && last.Ended.After(at) && (!settled || subject == nil || subject.ID == last.Firing.ID) {
		subject, at = new(last.Subject()), last.Ended
	}
	if subject == nil || c.heard.At.Sub(at) > within {
		return deliver.Subject{}, false
	}
	return *subject, true
}

// it is the referent as it now stands.
func (c *chat) it(within time.Duration) (item, bool) {
	subject, spoken := c.referent(within)
	if !spoken {
		return item{}, false
	}
	return c.find(subject)
}

// lastDelivery returns the newest reminder to the speaker that fits. One that has
// just come in this room goes before those of other rooms.
func (c *chat) lastDelivery(fits func(item) bool) (deliver.Delivery, bool) {
	seen := c.seenDeliveries(fits)
	if len(seen) == 0 {
		return deliver.Delivery{}, false
	}
	return seen[max(slices.IndexFunc(seen, c.justCameHere), 0)], true
}

func (c *chat) justCameHere(d deliver.Delivery) bool {
	return d.In(c.room) && c.heard.At.Sub(d.Ended) <= justNow
}

// seenDeliveries returns the reminders to the speaker that they could have seen when they wrote, newest first.
func (c *chat) seenDeliveries(fits func(item) bool) (seen []deliver.Delivery) {
	for _, d := range c.world.Deliveries() {
		it := item{Entry: entryOf(d), owner: d.Firing.Owner}
		if d.InTalk() && !d.Ended.After(c.heard.At.Add(timestampSlack)) && it.addresses(c.speaker) && fits(it) {
			seen = append(seen, d)
		}
	}
	slices.SortStableFunc(seen, func(a, b deliver.Delivery) int { return b.Ended.Compare(a.Ended) })
	return seen
}

// timestampSlack covers that a message's time is in whole seconds.
const timestampSlack = 2 * time.Second

func (c *chat) askWhich(candidates []item) {
	c.say(wording.Which)
	c.add(c.numberedList(candidates))
	c.heard.Addressed = true
	c.State.AwaitingChoice, c.State.Expecting = &held{Heard: c.heard, Memory: c.before}, true
}

// answerChoice reports whether the message answered "which one?" or "cancel all?".
func (c *chat) answerChoice(h Heard) bool {
	waiting := c.State.AwaitingChoice
	if waiting == nil {
		return false
	}
	reply, _ := language.Understand(h.Text, c.situation(h), language.Memory{})
	command, _ := language.Understand(waiting.Heard.Text, c.situation(waiting.Heard), waiting.Memory)
	numbers := reply.Ref.Numbers
	if reply.Action == language.Other && reply.Remark == "" && h.Addressed {
		numbers = c.listedMatch(h.Text)
	}
	switch {
	case reply.Remark == language.No, reply.Action == language.Undo:
		c.req = command
		c.adoptStyle()
		c.say(wording.NothingChanged)
	case c.State.Doomed != nil && reply.Agrees:
		c.req = command
		c.adoptStyle()
		c.cancelDoomed()
	case c.State.Doomed == nil && reply.Action == language.Other && len(numbers) > 0:
		c.read(*waiting, func(r *language.Request) {
			r.Ref.Numbers, r.Ref.Words, r.Ref.All, r.Continues = numbers, "", false, false
		})
		return true
	default:
		return false
	}
	c.State.AwaitingChoice, c.State.Doomed = nil, nil
	return true
}

// listedMatch returns the number of the one listed item that words name.
func (c *chat) listedMatch(words string) (numbers []int) {
	for i, s := range c.State.Listed {
		if it, ok := c.find(s); ok && language.Matches(words, it.text()) {
			numbers = append(numbers, i+1)
		}
	}
	if len(numbers) > 1 {
		return nil
	}
	return numbers
}
