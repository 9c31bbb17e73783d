package grammar

import "slices"

// Step is a named rule's part in a match.
type Step struct {
	Rule string
	// Where is the file and line of the choice that matched.
	Where string
	// From and To are the tokens that it read.
	From, To int
}

// Trace repeats a Match, and returns the rules that took part, each after those inside it.
func (m *Matcher) Trace(r Rule, at int) (steps []Step) {
	tracer := *m
	tracer.search = search{tracing: true}
	tracer.longest(r, m.allowed(r.choices, int32(at)), int32(at), nil)
	for _, f := range tracer.best {
		if m.nodes[f.node].kind != end || f.from == f.to {
			continue
		}
		c := m.choiceEndingAt(f.node)
		if name := m.groups[c.group].name; name != "" {
			steps = append(steps, Step{Rule: name, Where: m.describe(c.where), From: int(f.from), To: int(f.to)})
		}
	}
	return steps
}

// trace makes a finding of the end of a choice.
func (m *Matcher) trace(id int32, w way) way {
	from := m.start
	if w.frame != wholeRule {
		from = m.frames[w.frame].before.at
	}
	return m.find(w, finding{node: id, from: from, to: w.at})
}

func (g *Grammar) choiceEndingAt(id int32) choice {
	for id > 0 && g.nodes[id-1].kind != end {
		id--
	}
	return g.choices[slices.IndexFunc(g.choices, func(c choice) bool { return c.start == id })]
}
