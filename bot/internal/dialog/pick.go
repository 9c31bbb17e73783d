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
	return len(ref.Numbers) == 0 && ref.Words == "" && ref.Day.IsZero() && ref.Clock == nil && !ref.All
}

// pick finds what a command is about. Words choose among the candidates. If it
// reports false, the reply says why, or asks which.
func (c *chat) pick(candidates []item) ([]item, bool) {
	ref, doubtful := c.req.Ref, false
	switch {
	case len(ref.Numbers) > 0:
		return c.numbered(ref.Numbers)
	case !c.unnamed():
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(it item) bool { return !c.fitsReference(it) })
		if ref.All && len(candidates) > 0 {
			return candidates, true
		}
	case c.heard.About != nil:
		it, ok := c.find(*c.heard.About)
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
	case ref.Words != "":
		c.say(wording.NoMatch, c.voice.Title(ref.Words))
	default:
		c.say(wording.NoneFits)
	}
	return nil, false
}

func among(items []item, it item) bool {
	return slices.ContainsFunc(items, func(other item) bool { return other.subject() == it.subject() })
}

func (c *chat) fitsReference(it item) bool {
	ref := c.req.Ref
	if ref.Words != "" && !language.Matches(ref.Words, it.text()) {
		return false
	}
	if ref.Words != "" && ref.Day.IsZero() && it.repeats() {
		return true // "the evening meds": the time says which run of it
	}
	at := it.Next
	if !ref.Day.IsZero() {
		at = c.firstIn(it, ref.Day, ref.Day)
	}
	if at.IsZero() {
		return ref.Day.IsZero() && ref.Clock == nil
	}
	at = at.In(c.voice.Now.Location())
	if ref.Words != "" && ref.Clock != nil && ref.Clock.Minute == 0 && !c.req.TwelveHour { // perhaps only "the evening call"
		if at.Sub(rule.Instant(rule.DateOf(at), *ref.Clock, at.Location())).Abs() < partOfDay {
			return true
		}
	}
	// "The 3 o'clock one" does not say which half of the day.
	sameHour := ref.Clock != nil && (at.Hour() == ref.Clock.Hour || !c.req.TwelveHour && at.Hour()%12 == ref.Clock.Hour%12)
	return ref.Clock == nil || sameHour && at.Minute() == ref.Clock.Minute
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
		if n < 1 || n > len(c.State.Listed) {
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

// lastDelivery returns the newest reminder to the speaker that fits, of those
// that they could have seen when they wrote.
func (c *chat) lastDelivery(fits func(item) bool) (last deliver.Delivery, found bool) {
	for _, d := range c.world.Deliveries() {
		it := item{Entry: entryOf(d), owner: d.Firing.Owner}
		seen := d.InTalk() && !d.Ended.After(c.heard.At.Add(timestampSlack))
		if seen && d.Ended.After(last.Ended) && it.addresses(c.speaker) && fits(it) {
			last, found = d, true
		}
	}
	return last, found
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
	case reply.Remark == language.No:
		c.req = command
		c.adoptStyle()
		c.say(wording.NothingChanged)
	case c.State.Doomed != nil && reply.Agrees:
		c.req = command
		c.adoptStyle()
		c.cancelDoomed()
	case c.State.Doomed == nil && reply.Action == language.Other && len(numbers) > 0:
		c.read(*waiting, func(r *language.Request) {
			r.Ref, r.Continues = language.Reference{Numbers: numbers, Clock: r.Ref.Clock}, false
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
