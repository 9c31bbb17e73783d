package parse

import (
	"slices"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
)

// isLabel says that a priority in brackets stays in the title: between two of its
// words, as in "fix the [urgent] bug", or anywhere in a task, which has no priority.
func (o *request) isLabel(p phrase, forTasks bool) bool {
	s := o.withBrackets([]span{p.span})[0]
	if !o.tokens[s.from].IsSign("([") || !p.has(grammar.Tag(intent.High)) && !p.has(grammar.Tag(intent.Low)) {
		return false
	}
	inTitle := func(at int) bool {
		return o.tokens[at].Kind == token.Word && !slices.ContainsFunc(o.phrases, func(q phrase) bool {
			return q.from <= at && at < q.to && q.kind() != tagPlain
		})
	}
	return forTasks && !o.has(tagTime) || s.from > 0 && s.to < o.body.to && inTitle(s.from-1) && inTitle(s.to) && !o.isBlank(span{s.to, o.body.to})
}
