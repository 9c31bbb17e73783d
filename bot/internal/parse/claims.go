package parse

import (
	"slices"
	"time"

	"tickler/bot/internal/when"
)

// Some words are a time by themselves, and the subject's beside another time. The
// grammar cannot tell, since that one may stand anywhere in the message.

// claimForSubject takes such words out of the times.
func (o *request) claimForSubject(now time.Time) {
	mayBeClaimed := func(p phrase) bool {
		isFeast := p.has(tagLunar) && p.has(tagMonth) && p.has(tagWeak)
		return p.kind() == tagTime && (p.has(tagUsual) || p.has(tagStep) && p.has(tagLeading) || isFeast || p.has(tagAhead))
	}
	const mostClaims = 4
	claims := 0
	for _, p := range o.phrases {
		if claims == mostClaims || !mayBeClaimed(p) {
			continue
		}
		claims++
		rest := slices.DeleteFunc(slices.Clone(o.phrases), func(q phrase) bool { return q.span == p.span })
		others := slices.DeleteFunc(slices.Clone(rest), func(q phrase) bool { return q.kind() != tagTime || q.has(tagInner) || q.has(tagSoft) })
		if len(others) == 0 {
			continue
		}
		runs := o.runs(o.phrases, now)
		run := runs[slices.IndexFunc(runs, func(g timeRun) bool { return g.to >= p.to })]
		if o.isSubjectsOwn(p, run, others, now) {
			o.phrases = rest
		}
	}
}

// isSubjectsOwn holds a time, which stands in a run, against the others of the message.
func (o *request) isSubjectsOwn(p phrase, run timeRun, others []phrase, now time.Time) bool {
	afterRequest, _ := o.besideRequest(run.span)
	inSubject := !afterRequest && !o.isBlank(span{0, run.from})
	own, other := o.specOf(now, p), o.specOf(now, others...)
	has := slices.ContainsFunc[[]phrase]
	switch {
	case p.has(tagUsual): // "take it after lunch at 2pm", but not "at 9 and after lunch"
		listed := o.jointBefore(run).has(tagAnd) || has(run.phrases, func(q phrase) bool { return q.has(tagAnd) })
		hourBeside := has(run.phrases, func(q phrase) bool { return q.has(tagHour) })
		return inSubject && !listed && (hourBeside || !p.has(tagSoft) && (other.HasHour() || other.Exact() || other.Clashes(own)))
	case p.has(tagStep): // "20 April at 4pm quarterly planning", but not "on the 1st monthly rent"
		const fortnight = 14 * 24 * time.Hour
		dated := has(others, func(q phrase) bool {
			return q.has(tagMonth) || q.has(tagDaysAhead) || q.has(tagWeekday) && own.Elapsed() > fortnight
		})
		verb := o.match(o.rules.partVerb, p.to) // with no object, "review" is a noun
		return dated && other.HasDay() && !other.Repeats() && (verb.isEmpty() || o.match(o.rules.noun, verb.to).isEmpty())
	case p.has(tagLunar): // "5/5 Tết Đoan Ngọ"
		return has(others, func(q phrase) bool { return q.has(tagMonth) })
	}
	return inSubject && p.from == run.from && other.HasHour() && o.isCountdown(p, run, other)
}

// isCountdown is for "call starts in 10 minutes every Saturday at 18:50".
func (o *request) isCountdown(p phrase, run timeRun, other when.Spec) bool {
	withinDay := p.has(tagMinutes) || p.has(tagHours)
	return withinDay && !p.has(tagUnread) && (p.has(tagOpens) || p.has(tagUntil) && !other.Exact() || other.Repeats() && !p.has(tagBound) && !p.has(tagFrom) && len(run.phrases) > 1)
}
