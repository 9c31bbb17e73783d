package dialog

import (
	"slices"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
)

// pick finds what a command is about. Words choose among the candidates. If it
// returns nothing, the reply says why, or asks which.
func (c *chat) pick(ref intent.Reference, candidates []item) []item {
	switch about := c.held.request().About; {
	case c.held.Target != nil:
		return c.repliedTo(*c.held.Target)
	case len(ref.Numbers) > 0:
		return c.numbered(ref)
	case c.isLoose(ref, candidates):
		return c.pickLoosely(ref, candidates)
	case !ref.IsBare():
		if it, ok := c.pointedAt(ref); ok {
			return []item{it}
		}
		if candidates = c.matching(ref, candidates); ref.All && len(candidates) > 0 {
			return candidates
		}
		return append(c.theOne(ref, candidates), c.alsoNamed(ref, candidates)...)
	case about != nil:
		return c.repliedTo(*about)
	}
	return c.spokenOf(ref, candidates)
}

// theOne returns the only candidate.
func (c *chat) theOne(ref intent.Reference, candidates []item) []item {
	switch {
	case len(candidates) == 1:
		return candidates
	case len(candidates) > 1:
		c.askWhich(candidates)
	case ref.Name.Text != "" && ref.Day.IsZero() && ref.Clock == nil:
		c.say(wording.NoMatch(wording.Title(ref.Name.Text)))
	default:
		c.say(wording.NoneFits)
	}
	return nil
}

// repliedTo returns a subject, or the one-off that it has been snoozed to.
func (c *chat) repliedTo(about deliver.Subject) []item {
	it, ok := c.find(about)
	if !ok {
		c.say(wording.AlreadyGone)
		return nil
	}
	if later, snoozed := c.earlierSnooze(it); snoozed && it.gone {
		it = later
	}
	return []item{it}
}

// spokenOf is for a command that names nothing, or only "it".
func (c *chat) spokenOf(ref intent.Reference, candidates []item) []item {
	within := justNow
	if ref.It {
		within = itLife
	}
	subject, spoken := c.referent(within)
	if !spoken {
		return c.theOne(ref, candidates)
	}
	switch it, found := c.find(subject); {
	case found && (ref.It || c.req.Action == intent.Change || among(candidates, it)):
		return []item{it}
	case ref.It, c.req.Action == intent.Change:
		c.say(wording.AlreadyGone)
	case c.req.Action == intent.Cancel && len(candidates) == 1: // being the only one left does not make it the one that was meant
		c.askWhich(candidates)
	default:
		return c.theOne(ref, candidates)
	}
	return nil
}

// pointedAt returns what a reply or an "it" is about, where a time only picks one of its runs.
func (c *chat) pointedAt(ref intent.Reference) (it item, ok bool) {
	about := c.held.request().About
	switch {
	case ref.Name.Text != "" || ref.All || about == nil && !ref.It:
		return item{}, false
	case about == nil:
		return c.it(itLife)
	}
	it, ok = c.find(*about)
	return it, ok && (ref.It || ref.Clock == nil || c.matches(ref, it))
}

func among(items []item, it item) bool {
	return slices.ContainsFunc(items, func(other item) bool { return other.subject() == it.subject() })
}

// numbered returns items by their numbers in the last list.
func (c *chat) numbered(ref intent.Reference) (items []item) {
	kind := intent.Reference{Tasks: ref.Tasks, Reminders: ref.Reminders}
	for _, n := range ref.Numbers {
		// "Task 1" is not the first of a list of reminders.
		if n < 1 || n > len(c.State.Listed) || !matchesKind(kind, item{task: c.State.Listed[n-1].Task}) {
			c.say(wording.NoSuchNumber(wording.Count(n)))
			return nil
		}
		it, found := c.find(c.State.Listed[n-1])
		if !found {
			c.say(wording.NumberGone(wording.Count(n)))
			return nil
		}
		if !among(items, it) {
			items = append(items, it)
		}
	}
	return items
}

// inFile returns the items, unless one has left the file.
func (c *chat) inFile(items []item) []item {
	if slices.ContainsFunc(items, func(it item) bool { return it.gone }) {
		c.say(wording.AlreadyGone)
		return nil
	}
	return items
}

// pickAny picks among the reminders, or among the tasks if words fit no reminder.
func (c *chat) pickAny(ref intent.Reference) []item {
	candidates := c.visible()
	if ref.Tasks || ref.Name.Text != "" && len(c.matching(ref, candidates)) == 0 && !c.held.FollowUp {
		tasks, ok := c.tasksHere()
		if !ok {
			return nil
		}
		if ref.Tasks || len(c.matching(ref, tasks)) > 0 {
			candidates = tasks
		}
	} else if ref.All {
		candidates = only(candidates, c.isOwn)
	}
	return c.pick(ref, candidates)
}

func (c *chat) isOwn(it item) bool { return it.owner == c.speaker }
