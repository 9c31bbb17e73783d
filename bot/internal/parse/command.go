package parse

import (
	"slices"
	"time"

	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/when"
	"tickler/scheduler/rule"
)

var (
	commands = []Action{List, Cancel, Change, Snooze, Done, Skip, Pause, Resume, Undo, Settings, History, File, Help}
	edits    = []Action{Cancel, Change, Snooze, Done, Skip, Pause, Resume}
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
	d.Drops, d.For.Speaker = r.order.has(tagDropped), r.order.has(tagSpeaker)
	r.note(&d, r.order)
	d.Ref.take(r.order)
	rest := span{r.order.to, len(r.tokens)}
	if !r.order.has(tagRename) && slices.Contains(edits, d.Action) && !r.find(r.another, rest).isEmpty() {
		return draft{Request: Request{Action: Ask, Question: &Question{About: MissingTime, Doubt: when.Doubt{Reason: when.Several}}}}
	}
	var once phrase
	if d.Retimes {
		once = r.find(r.oneRun, rest)
	}
	if !once.isEmpty() {
		d.Ref.OneRun, rest.to = true, once.from
		if day, ok := once.fact(tagWhich); ok {
			r.reference(&d.Request, span{day.From, day.To}, now)
		}
	}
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
		if left := r.commandTime(&d.Request, rest, now); d.Action != List && d.Action != Change && !named {
			r.name(&d.Request, left, now)
		}
	}
	return d
}

// commandTime reads the time that is the command's own, and returns the other words.
func (r *reading) commandTime(req *Request, rest span, now time.Time) []span {
	phrases, cuts := []phrase{r.order}, []span{}
	groups := r.timesIn(rest, now)
	if context, ok := r.order.fact(tagContext); ok && len(groups) == 0 {
		groups = r.timesIn(span{context.From, context.To}, now) // "no school next week, skip it"
	}
	for _, g := range groups {
		if g.first().has(tagInner) && g.spec.HasHour() && req.Action != List {
			req.Ref.at(g, now)
		} else if len(phrases) == 1 || req.Action != Change {
			phrases = append(phrases, g.phrases...)
		}
		cuts = append(cuts, g.span)
	}
	req.when = r.specOf(now, phrases...)
	if req.Action == Skip {
		req.Ref.byClock(req.when)
	}
	if req.Nag > 0 && req.when.Exact() {
		req.Nag, req.when = max(req.when.Elapsed(), time.Minute), when.Spec{}
	}
	return without(rest, cuts)
}

// reaction reads a reply to a delivered reminder. Unless it asks for a new one, a
// time in it is a snooze, and a vague time the usual snooze.
func (r *reading) reaction(d draft, now time.Time) draft {
	anew := slices.ContainsFunc(r.phrases, func(p phrase) bool { return p.has(tagAnew) })
	if d.asked && d.Title != "" && !anew || d.task || d.when.Repeats() || len(d.For.Names) > 0 {
		return d
	}
	snooze, said := draft{Request: Request{Action: Snooze, For: Audience{Speaker: slices.ContainsFunc(r.phrases, phrase.asksOutright)}}}, r.match(r.reactions, 0)
	if snooze.when = r.specOf(now, said); !snooze.when.IsZero() { // "1h" is no clock time here
		return snooze
	}
	for _, g := range slices.Backward(r.timesIn(r.all(), now)) {
		if !g.spec.Doubtful() {
			if snooze.when = g.spec; !d.when.Doubtful() && !d.when.IsZero() {
				snooze.when = d.when
			}
			return snooze
		}
	}
	switch {
	case !d.when.IsZero() && !d.when.Vague():
		snooze.when = d.when
	case said.has(grammar.Tag(Done)) && d.when.IsZero():
		return draft{Request: Request{Action: Done}}
	case said.isEmpty() && d.when.IsZero():
		return d
	}
	return snooze
}

func (r *reading) timesIn(s span, now time.Time) []group {
	return r.groups(r.scan(s), now, func(g span) (before, after bool) { return g.from == s.from, false })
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
