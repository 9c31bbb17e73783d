package grammar

import "slices"

// needs is a set of words of which a chain cannot match without one. It rules out the
// choices that an opening cannot, because they start with any word or with a common one.
type needs struct {
	// ids is nil if the chain needs no word in particular.
	ids set
	// weight guesses how likely a message is to have one of them.
	weight int
}

// or is what a choice between two needs.
func (n needs) or(other needs) needs {
	if n.ids == nil || other.ids == nil {
		return needs{}
	}
	return needs{union(n.ids, other.ids), n.weight + other.weight}
}

// then is the rarer of what the two parts of a sequence need.
func (n needs) then(rest needs) needs {
	if n.ids == nil || rest.ids != nil && rest.weight <= n.weight {
		return rest
	}
	return n
}

// needsOf takes a word that many rules use for one that many messages have.
func needsOf(n *node, uses []int) needs {
	own := needs{ids: n.alone}
	for _, w := range n.words {
		own.weight += uses[w.id]
	}
	return own
}

// mostListed bounds the words that are looked through. A longer message is taken to have all.
const mostListed = 32

// lastUse is where a word stands for the last time in a message.
type lastUse struct{ id, at int32 }

// lastUses lists a message's words from its end, or none if they are too many.
func lastUses(tokens []looked) []lastUse {
	uses := make([]lastUse, 0, min(len(tokens), mostListed))
	for at, t := range slices.Backward(tokens) {
		switch {
		case slices.ContainsFunc(uses, func(u lastUse) bool { return u.id == t.id }):
		case len(uses) == mostListed:
			return nil
		default:
			uses = append(uses, lastUse{t.id, int32(at)})
		}
	}
	return uses
}

// mayHave reports whether the message, from a position on, may have what a chain needs.
func (m *Matcher) mayHave(n needs, at int) bool {
	if n.ids == nil || m.lastUses == nil {
		return true
	}
	for _, u := range m.lastUses {
		if int(u.at) < at {
			break
		}
		if n.ids.has(int(u.id)) {
			return true
		}
	}
	return false
}
