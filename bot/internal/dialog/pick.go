package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/parse"
	"tickler/bot/internal/wording"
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
		case found && (ref.It || c.req.Action == parse.Change || among(candidates, it)):
			return []item{it}, true
		case ref.It, c.req.Action == parse.Change:
			c.say(wording.AlreadyGone)
			return nil, false
		}
		// What is left over is not what was meant, just because it is the only one.
		doubtful = c.req.Action == parse.Cancel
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
