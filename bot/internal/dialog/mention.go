package dialog

import (
	"slices"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
)

// People do not repeat a title word for word. This file picks by the words that they do use.

// mentioned returns the items that the first fitting name says the most about, and how well it fits.
func mentioned(items []item, names ...intent.Name) (best []item, how intent.Mention) {
	for _, name := range names {
		for _, it := range items {
			m := name.Mentions(it.text())
			if name.Matches(it.text()) {
				m = intent.Mention{Words: len(name.Words) + 1}
			}
			if m.Words > how.Words {
				best, how = nil, m
			}
			if m.Words > 0 && m.Words == how.Words {
				best = append(best, it)
			}
		}
		if best != nil {
			break
		}
	}
	return best, how
}

// isLoose says that no title has all of a name's words, or that only the rest of the message names one.
func (c *chat) isLoose(ref intent.Reference, candidates []item) bool {
	switch {
	case ref.Name.Text == "":
		named, _ := mentioned(candidates, ref.Context)
		return named != nil && !ref.All && c.held.request().About == nil
	case c.held.FollowUp && !ref.Name.HasSpecific(): // what is left around a cue: "it is"
		return true
	}
	return len(only(candidates, func(it item) bool { return ref.Name.Matches(it.text()) })) == 0
}

// pickLoosely takes several names joined by "and", or else what the words mention.
// It asks before it acts on a title that fits only some of them.
func (c *chat) pickLoosely(ref intent.Reference, candidates []item) []item {
	parts := ref.Name.Parts()
	isList := len(parts) > 1 && !c.held.FollowUp
	if items := eachNamed(parts, candidates); len(items) > 1 || isList && items != nil {
		return items
	}
	candidates = only(candidates, func(it item) bool { return matchesKind(ref, it) })
	named, how := mentioned(candidates, ref.Name, ref.Context)
	unsure := how.Unsure || isList || mentionsOthers(parts, candidates, named) || how.Lacks && c.needsWholeName(ref)
	last, recent := c.justConfirmed()
	if corrects := recent && c.req.Action == intent.Change && !how.Rival; corrects && len(named) == 1 && among(named, last) && !isList {
		unsure = false // the rest of the words are a reason
	}
	if named == nil && c.held.FollowUp {
		if !ref.Name.HasSpecific() {
			ref.Name, ref.Context = intent.Name{}, intent.Name{}
			return c.pick(ref, candidates)
		}
		if recent && c.req.Action == intent.Change && among(candidates, last) {
			named, unsure = []item{last}, true
		}
	}
	if len(named) == 1 && unsure {
		if c.held.Target = new(named[0].asFound()); !c.confirmed(wording.AskMeant(c.line(named[0]))) {
			return nil
		}
	}
	return c.theOne(ref, named)
}

// mentionsOthers says that a part of a name is about a candidate that was not picked.
func mentionsOthers(parts []intent.Name, candidates, picked []item) bool {
	return slices.ContainsFunc(parts, func(part intent.Name) bool {
		named, _ := mentioned(candidates, part)
		return len(named) == 1 && !among(picked, named[0])
	})
}

// needsWholeName says that a word which the title lacks may make the message about
// something else: "cancel my subscription to the gym".
func (c *chat) needsWholeName(ref intent.Reference) bool {
	return ref.Strict || c.req.Action == intent.Cancel && !c.req.Unsure && !c.held.FollowUp
}

// eachNamed returns an item for each name, or nothing unless each fits exactly one.
func eachNamed(names []intent.Name, candidates []item) (items []item) {
	for _, name := range names {
		named := only(candidates, func(it item) bool { return name.Matches(it.text()) })
		if len(named) != 1 {
			return nil
		}
		if !among(items, named[0]) {
			items = append(items, named[0])
		}
	}
	return items
}

// alsoNamed is for the end of "cancel water, payroll and rent". A reason there names nothing.
func (c *chat) alsoNamed(ref intent.Reference, first []item) []item {
	if len(first) != 1 || c.held.FollowUp || ref.Name.Text == "" {
		return nil
	}
	return only(eachNamed(ref.Context.Parts(), c.visible()), func(it item) bool { return !among(first, it) })
}
