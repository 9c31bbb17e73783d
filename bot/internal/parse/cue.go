package parse

import (
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/when"
)

// A cue is words that say what is to be done to a reminder, wherever they stand:
// "has moved to", "no", "also". This file makes a command of one.

// cueOrder says which cue counts where a message has several: "no, it has moved".
var cueOrder = []intent.Action{intent.Other, intent.List, intent.Undo, intent.Change, intent.Pause, intent.Cancel, intent.Skip, intent.Resume, intent.Done}

// strongestCue returns the words that say what is to be done, and the index of their clause.
func (r *parser) strongestCue(clauses []clause) (best phrase, main int) {
	rank := func(p phrase) int {
		rank := slices.Index(cueOrder, actionOf(p))
		switch {
		case p.has(tagSure):
			return rank
		case actionOf(p) == intent.List: // a question mark alone says the least
			return 2 * len(cueOrder)
		}
		return rank + len(cueOrder)
	}
	for i, c := range clauses {
		for _, p := range r.cuesIn(c.span) {
			if actionOf(p) != "" && (best.isEmpty() || rank(p) < rank(best)) {
				best, main = p, i
			}
		}
	}
	return best, main
}

// cuesIn leaves out a cue that is the end of a longer phrase: the "nghỉ" of "xin nghỉ" skips nothing.
// And one whose word is kept for the name, as it only looks ahead at a verb that comes last.
func (r *parser) cuesIn(s span) []phrase {
	return slices.DeleteFunc(r.findAll(r.rules.cue, s), func(p phrase) bool {
		if p.has(tagEither) {
			return actionOf(r.command) != intent.Skip
		}
		return p.has(tagKept) || r.insidePhrase(p.from) || slices.ContainsFunc(r.phrases, func(q phrase) bool {
			return (q.tells() || q.has(tagNag)) && q.from <= p.from && p.to <= q.to // "if he doesn't answer, tell me"
		})
	})
}

func actionOf(p phrase) intent.Action {
	for _, action := range cueOrder {
		if p.has(grammar.Tag(action)) {
			return action
		}
	}
	return ""
}

func (r *parser) withoutCues(s span) []span {
	var cues []span
	for _, p := range r.cuesIn(s) {
		cues = append(cues, p.span)
	}
	return without(s, cues)
}

// readCue makes a command of a cue, with the times and the name in its clause.
func (r *parser) readCue(cue phrase, clauses []clause, main int, now time.Time) intent.Draft {
	d := intent.Draft{Request: intent.Request{Action: actionOf(cue)}}
	if d.Action == intent.Change && !cue.has(tagSure) && r.nameIn(r.withoutCues(clauses[main].span), now).Text == "" {
		main = r.clauseWithTime(clauses, main, now) // "sorry, call Bob at 5" is about Bob
	}
	d.Ref.Name, d.Ref.Strict = r.nameIn(r.withoutCues(clauses[main].span), now), cue.has(tagStrict)
	if which, ok := cue.fact(tagWhich); ok {
		d.Ref.Name = r.nameOf(r.captured(which))
	}
	if d.Action == intent.Other {
		if d.Remark = intent.Feature; cue.has(grammar.Tag(intent.QuietHours)) {
			d.Remark = intent.QuietHours
		}
		return d
	}
	if r.takeText(&d.Request, cue) {
		return d
	}
	groups := r.cueTimes(&d.Request, cue, clauses[main].span, now)
	var phrases []phrase
	for _, p := range r.cuesIn(r.all()) {
		d.Ref.OneRun = d.Ref.OneRun || p.has(tagOneRun)
		if d.Action == intent.Change {
			d.Ref.Replaced = append(d.Ref.Replaced, r.oldClocksIn(p, now)...)
		}
		if actionOf(p) == actionOf(cue) {
			r.takeOptions(&d, p)
			d.Adds, phrases = d.Adds || p.has(tagAdds) && !cue.has(tagExtends), append(phrases, p)
		}
	}
	for _, g := range r.withOtherClauses(groups, clauses, main, d.Action != intent.Change, now) {
		if d.Action != intent.Change || !g.first().has(tagInner) || !pickRun(&d.Request, g, now) {
			phrases = append(phrases, g.phrases...)
		}
	}
	d.When = r.specOf(now, phrases...)
	if d.When.Repeats() && !d.When.Stepped() {
		r.pickByOldDays(&d.Ref, now)
	}
	if settleCue(&d.Request, now); d.Action == intent.Cancel { // "I no longer take the evening pills"
		for _, p := range r.findAll(r.rules.pointer, clauses[main].span) {
			pickByPartOfDay(&d.Request, r.specOf(now, p))
		}
	}
	return d
}

// pickByOldDays keeps "Wednesdays instead of Tuesdays" from taking away the other days of a series.
func (r *parser) pickByOldDays(ref *intent.Reference, now time.Time) {
	for _, p := range r.cuesIn(r.all()) {
		if old, ok := p.fact(tagOld); ok {
			for _, g := range r.timesIn(span{old.From, old.To}, now) {
				ref.Weekdays |= g.spec.Weekdays()
			}
		}
	}
}

// clauseWithTime is the main clause if that has a time, and else the last that has one.
func (r *parser) clauseWithTime(clauses []clause, main int, now time.Time) int {
	hasTime := func(i int) bool { return len(r.timesAmong(r.withoutCues(clauses[i].span), now)) > 0 }
	for i := range slices.Backward(clauses) {
		if !hasTime(main) && hasTime(i) {
			return i
		}
	}
	return main
}

// takeText takes the note, the new title or the new words of it that a cue holds, and reports whether there is one.
func (r *parser) takeText(req *intent.Request, cue phrase) bool {
	if note, ok := cue.fact(tagNote); ok {
		req.Note = tidy(r.captured(note))
	} else if words, ok := cue.fact(tagSwaps); ok {
		req.Swaps = tidy(r.captured(words))
	} else if title, ok := cue.fact(tagSubject); ok {
		req.Title = r.titleOf(without(r.trimEnd(span{title.From, title.To}, r.rules.closing), nil))
	} else {
		return false
	}
	return true
}

// cueTimes returns the times in a cue's clause that say when. Those that say which run go into the request.
func (r *parser) cueTimes(req *intent.Request, cue phrase, in span, now time.Time) []timeGroup {
	groups := r.timesAmong(r.withoutCues(in), now)
	if i := slices.IndexFunc(groups, r.isDenied); i > 0 && groups[i-1].spec.Clashes(*groups[i].spec) { // "Friday, not Thursday"
		req.Action, req.Ref.Replaced = intent.Change, groups[i].spec.OldClocks()
		groups = groups[:i]
	}
	if len(groups) == 1 && req.Action == intent.Change && !groups[0].spec.HasTime() && (r.endsInDenial(groups[0]) || r.isDenied(groups[0]) && !cue.has(tagSure)) {
		req.Action = intent.Skip // "actually not Thursday" gives no new day
	}
	after := slices.IndexFunc(groups, func(g timeGroup) bool { return g.to > cue.from })
	if cue.has(tagShift) && !slices.ContainsFunc(groups, func(g timeGroup) bool { return g.spec.HasHour() }) {
		after = len(groups) // "an hour earlier tomorrow": the cue is the new time
	}
	if req.Action != intent.Change || after < 0 {
		return groups
	}
	for _, g := range groups[:after] { // "tomorrow's stand-up is at 10 instead"
		pickRun(req, g, now)
	}
	return groups[after:]
}

// isDenied says that a denial stands right before a time.
func (r *parser) isDenied(g timeGroup) bool {
	return slices.ContainsFunc(r.cuesIn(r.all()), func(p phrase) bool { return p.to == g.from && actionOf(p) == intent.Skip })
}

// endsInDenial says that a denial is all that follows a time.
func (r *parser) endsInDenial(g timeGroup) bool {
	return slices.ContainsFunc(r.cuesIn(r.all()), func(p phrase) bool { return p.span == span{g.to, len(r.tokens)} && actionOf(p) == intent.Skip })
}

func (r *parser) timesAmong(pieces []span, now time.Time) (groups []timeGroup) {
	for _, piece := range pieces {
		groups = append(groups, r.timesIn(piece, now)...)
	}
	return groups
}

// withOtherClauses adds a clause that is only a time and completes the groups
// ("in the afternoon, at 4"). With no groups, it takes those of the first clause that has any.
func (r *parser) withOtherClauses(groups []timeGroup, clauses []clause, main int, skips bool, now time.Time) []timeGroup {
	for i, c := range clauses {
		more := r.timesAmong(r.withoutCues(c.span), now)
		if i != main && (len(groups) == 0 || r.isOnlyTime(c.span, more) && !groups[len(groups)-1].spec.Clashes(*more[0].spec) || skips && datesWeekday(more, groups)) {
			groups = append(groups, more...)
		}
	}
	return groups
}

// datesWeekday is for "I'm away on 26 June, so no market that Saturday".
func datesWeekday(background, own []timeGroup) bool {
	return len(background) == 1 && len(own) == 1 && own[0].spec.Weekdays().Len() == 1 && own[0].spec.Recurs() && !own[0].spec.Repeats() &&
		background[0].from < own[0].from && slices.ContainsFunc(background[0].phrases, func(p phrase) bool { return p.has(tagDay) && !p.has(tagUntil) })
}

func (r *parser) isOnlyTime(s span, groups []timeGroup) bool {
	return len(groups) == 1 && groups[0].from == s.from && r.isBlank(span{groups[0].to, s.to})
}

// settleCue lets the time decide what a denial is: of some runs, for a while, or for good.
func settleCue(d *intent.Request, now time.Time) {
	denies := d.Action == intent.Skip || d.Action == intent.Cancel
	switch {
	case d.Action == intent.Change:
		d.Retimes = !d.When.IsZero()
	case d.Action == intent.Resume && d.When.HasDay():
		d.Ref.Day, _, _ = d.When.Dates(now)
	case !denies:
	case d.When.IsZero() && d.Ref.OneRun:
		d.Action = intent.Skip
	case d.When.IsZero(), d.When.Doubtful():
		d.Action, d.Unsure, d.When = intent.Cancel, d.Action == intent.Skip || d.When.Doubtful(), when.Spec{}
	case d.Action == intent.Cancel && !d.When.Dated() && !d.When.Bounded() && pickByClock(&d.Ref, d.When): // "no more pills in the evening"
		d.When = when.Spec{}
	case d.Action == intent.Cancel && !d.When.Dated() && !d.When.Bounded() && len(d.When.Clocks()) > 1:
		d.Ref.Clock = &d.When.Clocks()[0]
	case d.When.EndsOnly():
		d.Action = intent.Pause
	default:
		d.Action = intent.Skip
		pickByClock(&d.Ref, d.When)
	}
}

// pickRun takes a time as saying which runs a change is for. It reports whether it can.
func pickRun(req *intent.Request, g timeGroup, now time.Time) bool {
	if days := g.spec.Weekdays(); days != 0 && (g.spec.Repeats() || days.Len() > 1) {
		req.Ref.Weekdays = days
		return true
	}
	if !pickByTime(&req.Ref, g, now) {
		return pickByPeriod(&req.Ref, g, now)
	}
	pickByPartOfDay(req, *g.spec)
	return true
}
