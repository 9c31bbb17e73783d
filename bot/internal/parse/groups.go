package parse

import (
	"slices"
	"sync"
	"time"

	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/when"
)

// timeRun is times that stand side by side: "tomorrow at 9 and 5".
type timeRun struct {
	span
	// phrases has the joints too.
	phrases []phrase
}

// timeGroup is a run with what it says.
type timeGroup struct {
	timeRun
	// spec is large, and groups are passed around a lot.
	spec *when.Spec
}

func (p phrase) repeats() bool { return p.has(tagStep) || p.has(tagRepeats) || p.has(tagCron) }

func spansOf(groups []timeGroup) (spans []span) {
	for _, g := range groups {
		spans = append(spans, g.span)
	}
	return spans
}

func (run timeRun) first() phrase { return run.phrases[0] }

// namesThing says that it is only the weekday of "cancel the Sunday paper". In
// "for the Sunday service", it may be the day.
func (r *parser) namesThing(g timeGroup) bool {
	return g.first().has(tagInner) && g.first().has(tagWeekday) && !g.spec.HasTime() && g.from > 0 && r.match(r.rules.little, g.from-1).isEmpty()
}

// builders are large, and a message may need many.
var builders = sync.Pool{New: func() any { return new(when.Builder) }}

// specOf gathers what the phrases say about a time.
func (r *parser) specOf(now time.Time, phrases ...phrase) when.Spec {
	b := builders.Get().(*when.Builder)
	defer builders.Put(b)
	*b = when.Builder{Now: now}
	for _, p := range phrases {
		for _, f := range p.facts {
			text := r.captured(f)
			if f.Tag == tagZone {
				text, _ = r.zoneAt(span{f.From, f.To})
			}
			if f.Tag == tagRegion {
				text = r.regionAt(span{f.From, f.To})
			}
			b.Add(when.Fact{Tag: f.Tag, Value: f.Value, Text: text})
		}
		b.End()
	}
	return b.Spec
}

// groups finds the times among the phrases. expected says on which sides of a span
// something stands that calls for a time, such as the request.
func (r *parser) groups(phrases []phrase, now time.Time, expected func(span) (before, after bool)) []timeGroup {
	runs := r.runs(phrases, now)
	if len(runs) > 0 && r.command.isEmpty() {
		if before, after := expected(runs[0].span); after && !before {
			runs = slices.Replace(runs, 0, 1, r.splitAtComma(runs[0], now)...)
		}
	}
	var groups []timeGroup
	bounded := !r.command.isEmpty() || slices.ContainsFunc(phrases, phrase.repeats)
	for _, run := range runs {
		before, after := expected(run.span)
		if !before {
			before = r.isBlank(span{0, run.from})
			for !before && len(run.phrases) > 0 && (run.first().has(tagLeading) || !run.first().has(tagTime)) {
				run.phrases = run.phrases[1:]
			}
			before = before && r.isBlank(span{run.to, len(r.tokens)})
		}
		if !bounded && !before && !r.makesSeries(run, phrases, now) {
			run.phrases = r.withoutIdleBound(run.phrases, now)
		}
		for n := len(run.phrases); n > 0 && !run.phrases[n-1].has(tagTime); n-- {
			run.phrases = run.phrases[:n-1]
		}
		if len(run.phrases) == 0 || !before && !after && !standsAlone(run.phrases) {
			continue
		}
		run.span = span{run.first().from, run.phrases[len(run.phrases)-1].to}
		run.phrases = r.withoutVagueOpening(run.phrases, now)
		groups = append(groups, timeGroup{run, new(r.specOf(now, run.phrases...))})
	}
	return groups
}

// withoutVagueOpening takes the "later" out of "later, in 2 hours" and "later, at 5pm". Anywhere else a vague
// word needs its question: "my flight is in 2 hours, remind me beforehand".
func (r *parser) withoutVagueOpening(phrases []phrase, now time.Time) []phrase {
	if len(phrases) < 3 || !phrases[0].has(tagVague) || phrases[0].repeats() || phrases[1].has(tagAnd) {
		return phrases
	}
	if rest := r.specOf(now, phrases[2:]...); rest.Repeats() || !rest.Exact() && (!rest.HasHour() || r.staysVague(phrases[0], phrases[2])) {
		return phrases
	}
	return phrases[2:]
}

// staysVague says that a word is vague even with no comma before the next time. "Later at 5pm"
// is not, but "in spring at 5pm" still has no day.
func (r *parser) staysVague(word, next phrase) bool {
	joined := r.parser(r.words(word.span) + " " + r.words(next.span))
	first := joined.match(r.rules.phrase, 0)
	return !first.has(tagTime) || first.has(tagVague)
}

// splitAtComma splits the times of "meeting at 3, at 2:45 remind me" at their one comma.
func (r *parser) splitAtComma(run timeRun, now time.Time) []timeRun {
	joins := func(p phrase) bool { return !p.has(tagTime) && !p.isEmpty() }
	i := slices.IndexFunc(run.phrases, joins)
	if i < 0 || !r.hasPunctuation(run.phrases[i].span) || run.phrases[i].has(tagAnd) || run.phrases[i].has(tagUnread) || r.isBlank(span{0, run.from}) {
		return []timeRun{run}
	}
	event, own := run.phrases[:i:i], run.phrases[i+1:]
	first, second := r.specOf(now, event...), r.specOf(now, own...)
	if slices.ContainsFunc(own, joins) || first.Repeats() || !first.HasTime() || !second.HasTime() || !first.Clashes(second) {
		return []timeRun{run}
	}
	return []timeRun{{span: span{run.from, event[i-1].to}, phrases: event}, {span: span{own[0].from, run.to}, phrases: own}}
}

// makesSeries says that a bound opens the message or is "for the next 3 days", and
// that a time of day with no date stands elsewhere.
func (r *parser) makesSeries(run timeRun, phrases []phrase, now time.Time) bool {
	if len(run.phrases) != 1 || !run.first().has(tagBound) || !run.first().has(tagComing) && !r.isBlank(span{0, run.from}) {
		return false
	}
	times := slices.DeleteFunc(slices.Clone(phrases), func(p phrase) bool { return p.kind() != tagTime || p.has(tagWeak) })
	return r.specOf(now, times...).Daily()
}

// withoutIdleBound takes "for 30 minutes" out of the time of "run for 30 minutes at
// 5pm". A time of day "for 3 days" is a series, though no repeat is named.
func (r *parser) withoutIdleBound(phrases []phrase, now time.Time) []phrase {
	i := slices.IndexFunc(phrases, func(p phrase) bool { return p.has(tagBound) })
	if i < 0 {
		return phrases
	}
	if r.specOf(now, phrases...).Daily() {
		return phrases
	}
	withJoint := min(i+2, len(phrases))
	return r.withoutIdleBound(slices.Delete(phrases, i, withJoint), now)
}

// standsAlone says that the phrases are a time wherever they stand.
func standsAlone(phrases []phrase) bool {
	weak := 0
	for _, p := range phrases {
		switch {
		case p.has(tagWeak):
			weak++
		case p.has(tagTime):
			return true
		}
	}
	return weak > 1
}

// runs joins the times that have at most a joint between them.
func (r *parser) runs(phrases []phrase, now time.Time) (runs []timeRun) {
	const longest = 64
	for _, p := range phrases {
		if p.kind() != tagTime {
			continue
		}
		if n := len(runs); n > 0 && len(runs[n-1].phrases) < longest {
			last := &runs[n-1]
			joint := phrase{span: span{last.to, last.to}}
			if last.to < p.from {
				joint = r.match(r.rules.joint, last.to)
			}
			if joint.to == p.from && r.continues(*last, joint, p, now) {
				last.phrases, last.to = append(last.phrases, joint, p), p.to
				continue
			}
			// In "for Friday at 2pm tomorrow", the hour goes with the second day.
			if joint.to == p.from && last.first().has(tagSoft) && len(last.phrases) > 2 && !p.has(tagSoft) && !p.has(tagBound) {
				rest := timeRun{span: span{last.phrases[2].from, p.to}, phrases: append(slices.Clone(last.phrases[2:]), joint, p)}
				if !r.specOf(now, last.phrases[2:]...).Clashes(r.specOf(now, p)) {
					last.span, last.phrases = last.first().span, last.phrases[:1]
					runs = append(runs, rest)
					continue
				}
			}
		}
		runs = append(runs, timeRun{span: p.span, phrases: append(make([]phrase, 0, 3), p)})
	}
	return runs
}

// continues says that a time adds to the run before it, rather than being another.
func (r *parser) continues(run timeRun, joint, p phrase, now time.Time) bool {
	first := run.first()
	if p.has(tagInner) || first.has(tagInner) {
		return false
	}
	if len(run.phrases) == 1 && first.has(tagBound) && p.repeats() { // "run for 30 minutes every day"
		return !r.specOf(now, p).Outlasted(r.specOf(now, first))
	}
	if !first.has(tagSoft) && !slices.ContainsFunc([]grammar.Tag{tagSoft, tagEvent, tagMark, tagBound, tagLength}, p.has) {
		return true
	}
	before, next := r.specOf(now, run.phrases...), r.specOf(now, p)
	switch {
	case p.has(tagEvent) || p.has(tagMark): // "at 3pm, 15 minutes before the meeting"
		return !before.HasHour() && !first.has(tagOpens) && !first.has(tagLoose)
	case p.has(tagLength): // "tomorrow 30 minutes of yoga"
		return false
	case p.has(tagBound): // "every day at 7 for 30 minutes"
		return !before.Outlasted(next)
	case p.has(tagGone): // "at 5pm yesterday"
		return !before.HasDay()
	case first.has(tagGone) && r.isBlank(span{0, first.from}): // "yesterday at 5pm remind me"
		return true
	case next.Doubtful(): // "at 8 after dinner"
		return !before.HasTime()
	}
	if !p.has(tagSoft) && !before.Doubtful() { // only the soft one may be another time
		return joint.has(tagAnd) || !r.specOf(now, first).Clashes(next)
	}
	return !before.Clashes(next) && !before.Doubtful()
}
