package parse

import "slices"

// clause is a part of a message that says one thing.
type clause struct {
	span
	// later says that it comes after another, with punctuation or a word such as "because" between.
	later bool
	// opened says that "to" or "about" leads up to it, so that it is the subject.
	opened bool
	// topic says that the subject is a thing and not an action: "about the clinic".
	topic bool
	// untimed says that a reminder is asked for with no time.
	untimed bool
	// aside says that it stands beside the subject: background, a reason or an afterthought.
	aside bool
	// verbless says that only a time makes the message a request.
	verbless bool
	// repeats says that the request does; dated, that it names its day in one place.
	repeats, dated bool
	// dayless says that it repeats by weeks, months or years, on a day that only today's date gives.
	dayless bool
}

// admits says that the clause is of the sort in which some words are an instruction.
func (c clause) admits(p phrase) bool {
	isSureTime := !p.has(tagWeak) && !p.has(tagLeading) && !p.has(tagInner)
	return (c.topic || !p.has(tagAfterTopic)) && (c.untimed || !p.has(tagUntimed)) && (!c.dated || !p.has(tagUndated)) &&
		(c.dayless || !p.has(tagDayless)) && (!p.has(tagSeries) || isSureTime && (c.repeats || p.repeats()))
}

// asReasons makes the times in some clauses their own: "I'm away until Monday".
func asReasons(clauses []clause) []clause {
	for i := range clauses {
		clauses[i].later = false
	}
	return clauses
}

// clauses splits a span at the rule Break, but not inside a time or a claimed phrase.
func (r *parser) clauses(in span) (all []clause) {
	current := span{in.from, in.to}
	for at := in.from; at < in.to; at++ {
		if p := r.match(r.rules.clauseBreak, at); !p.isEmpty() && !r.insidePhrase(at) {
			if at > current.from {
				all, current.from = append(all, clause{span: span{current.from, at}, later: len(all) > 0}), at
			}
			if at = p.to - 1; !p.has(tagJoins) { // such a word belongs to what follows
				current.from = p.to
			}
		}
	}
	if !current.isEmpty() {
		all = append(all, clause{span: current, later: len(all) > 0})
	}
	return all
}

// insidePhrase says that a position is within a time, or within words that are claimed for the subject.
func (r *parser) insidePhrase(at int) bool {
	return slices.ContainsFunc(r.phrases, func(p phrase) bool {
		return (p.kind() == tagTime || p.kind() == tagPlain) && p.from < at && at < p.to
	})
}
