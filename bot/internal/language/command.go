package language

import (
	"slices"
	"time"

	"tickler/bot/internal/language/grammar"
	"tickler/bot/internal/language/token"
	"tickler/scheduler/rule"
)

var (
	commands = []Action{List, Cancel, Change, Snooze, Done, Skip, Pause, Resume, Undo, Settings, History, File, Help}
	remarks  = []Remark{Thanks, Greeting, Yes, No, Choice}
)

// command reads a message that starts with one, or is a remark.
func (r *reading) command(now time.Time) draft {
	d := draft{Request: Request{Action: Other, Retimes: r.order.has(tagRetimes)}}
	for _, f := range r.order.facts {
		switch {
		case slices.Contains(commands, Action(f.Tag)):
			d.Action = Action(f.Tag)
		case slices.Contains(remarks, Remark(f.Tag)):
			d.Remark = Remark(f.Tag)
		case f.Tag == tagPlain:
			d.Mode = ModeNotify
		}
	}
	d.Agrees = d.Remark == Yes || r.order.has(tagAgreed)
	r.note(&d, r.order)
	d.Ref.take(r.order)
	rest := span{r.order.to, len(r.tokens)}
	which, named := r.order.fact(tagWhich)
	if named {
		r.reference(&d.Request, span{which.From, which.To}, now)
	}
	switch {
	case d.Action == Other:
	case d.Action == Settings:
		r.settings(&d.Request, rest, now)
	case r.order.has(tagRename):
		d.Title = r.titleOf(without(r.trimEnd(rest, r.closing), nil))
	case d.Action == Cancel || d.Action == Done || d.Action == Resume:
		r.reference(&d.Request, rest, now)
	default:
		// The time is the command's own, and the other words name the reminder.
		phrases, cuts := []phrase{r.order}, []span{}
		for _, g := range r.timesIn(rest, now) {
			if g.first().has(tagInner) && g.spec.HasHour() && d.Action != List {
				d.Ref.at(g, now)
			} else if len(phrases) == 1 || d.Action != Change {
				phrases = append(phrases, g.phrases...)
			}
			cuts = append(cuts, g.span)
		}
		d.when = r.specOf(now, phrases...)
		if d.Action != List && d.Action != Change && !named {
			r.name(&d.Ref, without(rest, cuts))
		}
	}
	return d
}

func (r *reading) timesIn(s span, now time.Time) []group {
	return r.groups(r.scan(s), now, func(g span) (before, after bool) { return g.from == s.from, false })
}

// reference reads words that pick a reminder by its title or its time.
func (r *reading) reference(req *Request, s span, now time.Time) {
	var cuts []span
	for _, g := range r.timesIn(s, now) {
		if pointer := r.match(r.pointer, g.from); !pointer.has(tagNumber) && !g.first().has(tagNumber) && req.Ref.at(g, now) {
			cuts = append(cuts, g.span)
		}
	}
	r.name(&req.Ref, without(s, cuts))
}

// at picks by a day or a clock time. It reports whether the group is such.
func (ref *Reference) at(g group, now time.Time) bool {
	first, last, doubt := g.spec.Dates(now)
	if doubt != nil || first != last || g.spec.Exact() {
		return false
	}
	if !g.spec.Repeats() && !first.IsZero() {
		ref.Day = first
	}
	if c, ok := g.spec.Clock(); ok && g.spec.HasHour() {
		ref.Clock = &c
	} else if g.spec.HasHour() {
		return false
	}
	return true
}

// name takes the pointers off the ends of the pieces. The rest are words of a title.
func (r *reading) name(ref *Reference, pieces []span) {
	var words []span
	for _, piece := range pieces {
		for !piece.isEmpty() {
			p := r.match(r.pointer, piece.from)
			if p.isEmpty() && r.tokens[piece.from].Kind != token.Sign {
				break
			}
			ref.take(p)
			piece.from = max(p.to, piece.from+1)
		}
		if piece = r.trimEnd(r.trimEnd(piece, r.closing), r.pointer); !piece.isEmpty() {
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

// take notes the numbers, "all" and "it" of a phrase.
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
		}
	}
}

func (r *reading) settings(req *Request, rest span, now time.Time) {
	if f, ok := r.order.fact(tagPlace); ok {
		place := r.words(r.trimEnd(span{f.From, f.To}, r.closing))
		if req.Set.Zone, ok = FindZone(place, now); !ok {
			req.Set.UnknownZone = tidy(place)
		}
	}
	for _, t := range tongues() {
		if r.order.has(grammar.Tag(t.code)) {
			req.Set.Language = t.code
		}
	}
	if r.order.has(tagDefaultTime) {
		req.Set.DefaultTime = &rule.Clock{} // filled in with the other times
		if groups := r.timesIn(rest, now); len(groups) > 0 {
			req.when = groups[0].spec
		}
	}
}
