package parse

import (
	"time"

	"tickler/bot/internal/parse/token"
	"tickler/bot/internal/when"
	"tickler/scheduler/rule"
)

// reference reads words that pick a reminder by its title or its time.
func (r *reading) reference(req *Request, s span, now time.Time) {
	var cuts []span
	for _, g := range r.timesIn(s, now) {
		if pointer := r.match(r.pointer, g.from); !pointer.has(tagNumber) && !g.first().has(tagNumber) && req.Ref.at(g, now) {
			if req.picksBy(g.spec); req.Action == Change && g.spec.OpenEnded() { // "from tomorrow" is for good
				req.Ref.Day = rule.Date{}
			}
			cuts = append(cuts, g.span)
		}
	}
	r.name(req, without(s, cuts), now)
}

// at picks by a day or a clock time. It reports whether the group is such.
func (ref *Reference) at(g group, now time.Time) bool {
	first, last, doubt := g.spec.Dates(now)
	if doubt != nil || first != last || g.spec.Exact() {
		return false
	}
	if !g.spec.Repeats() && !first.IsZero() {
		ref.Day, ref.Recurs = first, g.spec.Recurs()
	}
	return !g.spec.HasHour() || ref.byClock(g.spec)
}

// byClock reports whether spec has one time of day to pick by.
func (ref *Reference) byClock(spec when.Spec) bool {
	c, ok := spec.Clock()
	if ok {
		twelveHour, twentyFourHour := spec.Notation()
		ref.Clock, ref.Rough, ref.EitherHalf = &c, !spec.HasHour(), !twelveHour && !twentyFourHour
	}
	return ok
}

// picksBy lets "the evening one" pick among the times of a series that is changed or
// skipped, and "tomorrow evening" among any. Elsewhere it may be part of a title.
func (r *Request) picksBy(spec when.Spec) {
	if r.Action == Change || r.Action == Skip || !r.Ref.Day.IsZero() {
		r.Ref.byClock(spec)
	}
}

// name takes the pointers off the ends of the pieces. The rest are words of a title.
func (r *reading) name(req *Request, pieces []span, now time.Time) {
	ref := &req.Ref
	var words []span
	for _, piece := range pieces {
		for !piece.isEmpty() {
			p := r.match(r.pointer, piece.from)
			if p.isEmpty() && r.tokens[piece.from].Kind != token.Sign {
				break
			}
			ref.take(p)
			req.picksBy(r.specOf(now, p))
			piece.from = max(p.to, piece.from+1)
		}
		if piece = r.trimEnd(r.trimEnd(piece, r.closing), r.pointer); !piece.isEmpty() {
			req.picksBy(r.specOf(now, r.match(r.pointer, piece.to)))
			words = append(words, piece)
		}
	}
	for i, piece := range words {
		if i > 0 {
			ref.Words += " "
		}
		ref.Words += token.Unquote(tidy(r.words(piece)))
	}
	if ref.Words != "" {
		ref.All, ref.It = false, false // "all the dentist ones" is not all
	}
}

// take notes the numbers, kinds, "all" and "it" of a phrase.
func (ref *Reference) take(p phrase) {
	for _, f := range p.facts {
		switch f.Tag {
		case tagNumber:
			if f.Value > 0 {
				ref.Numbers = append(ref.Numbers, f.Value)
			}
		case tagUpTo:
			for n := ref.Numbers[len(ref.Numbers)-1] + 1; n <= f.Value; n++ {
				ref.Numbers = append(ref.Numbers, n)
			}
		case tagAll:
			ref.All = true
		case tagIt:
			ref.It = true
		case tagTasks:
			ref.Tasks = true
		case tagReminders:
			ref.Reminders = true
		case tagOneRun:
			ref.OneRun = true
		case tagSeries:
			ref.Repeats = true
		case tagSingles:
			ref.OneOffs = true
		}
	}
}
