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
func (m *Matcher) Trace(r Rule, at int) []Step {
	s := &search{Matcher: *m, end: at, trace: &trace{}}
	s.run(r.node, at, wholeRule)
	return s.trace.best
}

// trace is the steps of the way that is being tried, and those of the longest match so far.
type trace struct{ steps, best []Step }

func (t *trace) push(s Step) { t.steps = append(t.steps, s) }
func (t *trace) pop()        { t.steps = t.steps[:len(t.steps)-1] }

func (t *trace) keep() {
	if t != nil {
		t.best = slices.Clone(t.steps)
	}
}
