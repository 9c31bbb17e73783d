package parse

import (
	"cmp"
	"slices"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
)

// What no rule has read falls into the title. This file finds the words there that
// are an instruction to the bot instead: on when, whether or whom to remind.
// It goes by where they stand and by small, closed sets of words, so that it also
// stops phrases that nobody has listed.

// leftover returns the first such words of the title, up to the end of their clause.
func (o *request) leftover(d intent.Draft) span {
	clauses := o.titleClauses(d)
	if len(clauses) == 0 {
		return span{}
	}
	return cmp.Or(o.besideVerbs(clauses), o.beforeSubject(clauses), o.instructionIn(clauses))
}

func (o *request) titleClauses(d intent.Draft) (clauses []clause) {
	for i, piece := range o.titleSpans {
		some := o.clauses(piece)
		if len(some) == 0 {
			continue
		}
		some[0].opened = slices.Contains(o.opened, piece.from)
		some[0].later = i > 0 && !some[0].opened && (o.parted(span{o.titleSpans[i-1].to, some[0].from}) || o.match(o.rules.clauseBreak, piece.from).has(tagJoins))
		clauses = append(clauses, some...)
	}
	several := slices.ContainsFunc(clauses, func(c clause) bool { return c.later })
	listed := false // the items under "buy:" are the subject, with any times in them
	for i, c := range clauses {
		listed = listed || c.from > 1 && o.tokens[c.from-2].IsSign(":") && o.tokens[c.from-1].IsSign("\n") && !o.match(o.rules.bullet, c.from).isEmpty() && d.When.HasTime()
		clauses[i].later = c.later && !listed
		clauses[i].untimed = d.HasVerb && d.When.IsZero() && !d.ForTasks && !d.Now
		clauses[i].topic = !o.topic.isEmpty() && !o.topic.has(tagStatement) && o.topic.to <= clauses[i].from
		isBackground := d.HasVerb && c.to <= o.verbs[len(o.verbs)-1].from || !d.HasVerb && several
		clauses[i].aside = (c.later || isBackground) && !c.opened && !listed && !d.When.IsZero()
		clauses[i].verbless = !d.HasVerb && !d.When.IsZero() && !d.ForTasks && d.Mode == intent.ModeNotify && d.Start == nil && !c.opened
		clauses[i].repeats, clauses[i].dated = d.When.Repeats(), len(o.timeSpans) == 1 && d.When.Dated() && !d.When.Repeats()
	}
	return clauses
}

// besideVerbs finds words that a verb shows to be no subject.
func (o *request) besideVerbs(clauses []clause) span {
	first, last := clauses[0], clauses[len(clauses)-1]
	for i, v := range o.verbs {
		switch {
		case v.from < first.to:
		case v.has(tagIf) && first.untimed: // "giá xuống thì báo tôi": the condition is its only time
			return first.span
		case i > 0 && o.verbs[0].to <= first.from && v.to <= last.from && !v.has(tagSpeaker) && !v.has(tagIntent): // "..., nhắc cả ông thợ"
			return span{v.from, last.to}
		}
	}
	return span{}
}

// beforeSubject finds words between "remind me" and the "to" of the subject, where there is no room for any.
func (o *request) beforeSubject(clauses []clause) span {
	subject := slices.IndexFunc(clauses, func(c clause) bool { return c.opened })
	for _, c := range clauses[:max(subject, 0)] {
		isEvent := slices.ContainsFunc(o.phrases, func(p phrase) bool { return p.has(tagEvent) && p.to == c.from }) // of "an hour before my flight"
		if len(o.verbs) > 0 && c.from >= o.verbs[0].to && !isEvent && o.match(o.rules.ordinary, c.from).to < c.to {
			return c.span
		}
	}
	return span{}
}

// instructionIn looks through clauses word by word.
func (r *parser) instructionIn(clauses []clause) span {
	takesIf := false // "check if": the condition is the subject's
	for _, c := range clauses {
		takesIf = takesIf && !c.later
		admitted := func(end int, facts []grammar.Fact) bool {
			p := phrase{facts: facts}
			return end <= c.to && (!takesIf || !p.has(tagIf)) && c.admits(p)
		}
		for at := c.from; at < c.to; at++ {
			if r.matcher.InsideWord(at) {
				continue
			}
			if p := r.match(r.rules.ordinary, at); !p.isEmpty() {
				takesIf, c.later = takesIf || p.has(tagTakesIf), c.later && !p.has(tagStatement)
				if !p.has(tagStatement) {
					at = p.to - 1
					continue
				}
			}
			fits := func(applies bool, rule grammar.Rule) bool {
				if !applies {
					return false
				}
				end, _ := r.matcher.MatchIf(rule, at, admitted)
				return end > at
			}
			switch {
			case fits(c.later, r.rules.looseTime):
				return c.span
			case fits(true, r.rules.instruction), fits(c.repeats, r.rules.seriesInstruction), fits(at == c.from && !c.opened, r.rules.condition):
				return span{at, c.to}
			case fits(c.aside, r.rules.aside), fits(c.verbless, r.rules.unknownRequest):
				return c.span
			}
		}
	}
	return span{}
}
