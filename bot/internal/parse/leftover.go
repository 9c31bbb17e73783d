package parse

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
)

// What no rule has read falls into the title. This file finds the words there that
// are an instruction to the bot instead: on when, whether or whom to remind.
// It goes by where they stand and by small, closed sets of words, so that it also
// stops phrases that nobody has listed.

// Lengths in tokens. With no reminding verb, a longer title is a sentence rather than a subject,
// and a longer one in several clauses is too likely to ask for more than was read.
const longSubject, longTalk = 7, 11

// shortestSentence is in tokens too. The items of a list are shorter.
const shortestSentence = 3

const week = 7 * 24 * time.Hour

// leftover returns the first such words of the title, up to the end of their clause.
func (o *request) leftover(d *intent.Draft) span {
	clauses := o.titleClauses(d)
	if len(clauses) == 0 {
		return span{}
	}
	return cmp.Or(o.besideVerbs(clauses), o.restOfList(clauses[0]), o.beforeSubject(clauses), o.instructionIn(clauses), o.aheadOfRequest(clauses[0]), o.partlyRead(d), o.afterthought(clauses), rambling(clauses))
}

func (o *request) titleClauses(d *intent.Draft) (clauses []clause) {
	for i, piece := range o.titleSpans {
		some := o.clauses(piece)
		if len(some) == 0 {
			continue
		}
		some[0].opened = slices.Contains(o.opened, piece.from)
		some[0].later = i > 0 && !some[0].opened && (o.parted(span{o.titleSpans[i-1].to, some[0].from}) || o.match(o.rules.clauseBreak, piece.from).has(tagJoins))
		clauses = append(clauses, some...)
	}
	isTalk := slices.ContainsFunc(clauses, func(c clause) bool { return c.later }) || length(clauses) > longSubject
	listed := false // the items under "buy:" are the subject, with any times in them
	for i, c := range clauses {
		listed = listed || c.from > 1 && o.tokens[c.from-2].IsSign(":") && o.tokens[c.from-1].IsSign("\n") && !o.match(o.rules.bullet, c.from).isEmpty() && d.When.HasTime()
		clauses[i].later = c.later && !listed
		clauses[i].untimed = d.HasVerb && d.When.IsZero() && !d.ForTasks && !d.Now
		clauses[i].topic = !o.topic.isEmpty() && !o.topic.has(tagStatement) && o.topic.to <= clauses[i].from
		isBackground := d.HasVerb && c.to <= o.verbs[len(o.verbs)-1].from || !d.HasVerb && isTalk
		clauses[i].aside = (c.later || isBackground) && !c.opened && !listed && !d.When.IsZero()
		clauses[i].verbless = !d.HasVerb && !d.When.IsZero() && !d.ForTasks && d.Mode == intent.ModeNotify && d.Start == nil && !c.opened
		clauses[i].repeats, clauses[i].dated = d.When.Repeats(), len(o.timeSpans) == 1 && d.When.Dated() && !d.When.Repeats()
		clauses[i].dayless = d.When.Stepped() && d.When.Elapsed() >= week && !d.When.HasDay()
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

// restOfList finds the end of a list of times that no rule has read: "at :15 and :45".
func (o *request) restOfList(first clause) span {
	for _, t := range o.timeSpans {
		joint := o.match(o.rules.joint, t.to)
		if !joint.has(tagAnd) || joint.to > first.from || !o.isBlank(span{joint.to, first.from}) {
			continue
		}
		if at := first.from; o.tokens[at].Kind == token.Digits || o.match(o.rules.phrase, at).has(tagTime) || !o.match(o.rules.headingMonth, at).isEmpty() {
			return first.span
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

// aheadOfRequest finds words that come before the time or the verb, while the subject comes after it.
// With no other time they say when, whatever they are: "after the gym remind me to call".
func (o *request) aheadOfRequest(first clause) span {
	if len(o.titleSpans) < 2 || first.to != o.titleSpans[0].to || o.match(o.rules.ordinary, first.from).to >= first.to {
		return span{}
	}
	if first.untimed && first.to == o.verbs[0].from {
		return first.span
	}
	admitted := func(end int, facts []grammar.Fact) bool { return end <= first.to && first.admits(phrase{facts: facts}) }
	if end, _ := o.matcher.MatchIf(o.rules.fronted, first.from, admitted); end > first.from {
		return first.span
	}
	return span{}
}

// partlyRead finds a second clause that gave some of the time and says more. The rest of it
// may turn that time round: "rent goes out on the 3rd, but there is none from May to July".
func (o *request) partlyRead(d *intent.Draft) span {
	if len(o.titleSpans) < 2 || d.When.Refers() {
		return span{}
	}
	seen := false
	for _, c := range o.clauses(o.body) {
		if !overlapsAny(c.span, o.timeSpans) || !overlapsAny(c.span, o.titleSpans) {
			continue
		}
		asks := slices.ContainsFunc(o.verbs, func(v phrase) bool { return c.from < v.to && v.from < c.to })
		endsList := c.to == o.timeSpans[len(o.timeSpans)-1].to && !o.find(o.rules.itemJoint, span{c.from + 1, c.to}).isEmpty()
		listsHours := o.match(o.rules.phrase, c.from).has(tagHour) && overlapsAny(span{c.from - 1, c.from}, o.timeSpans)
		if seen && !asks && !endsList && !listsHours {
			return c.span
		}
		seen = true
	}
	return span{}
}

// afterthought finds words after the request that are neither a statement nor a thing to do, and so are about
// the reminder. They count in a sentence of their own, and in any clause if the subject came before the request.
func (o *request) afterthought(clauses []clause) span {
	if len(o.verbs) == 0 || o.verbs[0].has(tagIntent) {
		return span{}
	}
	verb := o.verbs[0]
	for i := 1; i < len(clauses); i++ {
		c, gap := clauses[i], span{clauses[i-1].to, clauses[i].from}
		standsApart := o.tokens[c.from-1].IsSign(".!?") && !o.isAbbreviation(c.from-2) || len(o.opened) == 0 && gap.from <= verb.from && o.parted(span{verb.to, c.from})
		if c.aside && c.from >= verb.to && c.to-c.from > shortestSentence && standsApart &&
			o.match(o.rules.ordinary, c.from).isEmpty() && o.match(o.rules.partVerb, c.from).isEmpty() {
			return c.span
		}
	}
	return span{}
}

// isAbbreviation is for the "Dr" of "call Dr. Lee about the scan".
func (o *request) isAbbreviation(at int) bool {
	const longest = 4
	return o.tokens[at].Capital && len(o.tokens[at].Key) < longest && o.tokens[at+2].Capital && !o.knows(at+2)
}

// rambling finds the last sentence of a long message in which only a time was understood.
func rambling(clauses []clause) span {
	sentences := slices.DeleteFunc(slices.Clone(clauses), func(c clause) bool { return !c.verbless || c.to-c.from < shortestSentence })
	if len(sentences) < 2 || length(sentences) <= longTalk {
		return span{}
	}
	return sentences[len(sentences)-1].span
}

func length(clauses []clause) (tokens int) {
	for _, c := range clauses {
		tokens += c.to - c.from
	}
	return tokens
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
