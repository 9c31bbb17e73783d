package parse

import (
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
	"tickler/bot/internal/when"
	"tickler/scheduler/rule"
)

var (
	commands = []intent.Action{intent.List, intent.Cancel, intent.Change, intent.Snooze, intent.Done, intent.Skip, intent.Pause, intent.Resume, intent.Undo, intent.Settings, intent.History, intent.File, intent.Help}
	edits    = []intent.Action{intent.Cancel, intent.Change, intent.Snooze, intent.Done, intent.Skip, intent.Pause, intent.Resume}
	remarks  = []intent.Remark{intent.Thanks, intent.Greeting, intent.Yes, intent.No, intent.Choice}
)

// readCommand reads a message that starts with one, or is a remark.
func (r *parser) readCommand(now time.Time) intent.Draft {
	d := intent.Draft{Request: intent.Request{Action: intent.Other, Retimes: r.command.has(tagRetimes)}}
	for _, f := range r.command.facts {
		switch {
		case slices.Contains(commands, intent.Action(f.Tag)):
			d.Action = intent.Action(f.Tag)
		case slices.Contains(remarks, intent.Remark(f.Tag)):
			d.Remark = intent.Remark(f.Tag)
		case f.Tag == tagPlain:
			d.Mode = intent.ModeNotify
		}
	}
	d.Agrees = d.Remark == intent.Yes || r.command.has(tagAgreed)
	d.Drops, d.For.Speaker = r.command.has(tagDropped), r.command.has(tagSpeaker)
	r.takeOptions(&d, r.command)
	takePointer(&d.Ref, r.command)
	r.mark(roleRequest, r.command.span)
	rest := span{r.command.to, len(r.tokens)}
	if !r.command.has(tagRename) && slices.Contains(edits, d.Action) && !r.find(r.rules.another, rest).isEmpty() {
		return intent.Draft{Request: intent.Request{Action: intent.Ask, Question: &intent.Question{About: intent.MissingTime, Doubt: when.Doubt{Reason: when.Several}}}}
	}
	var once phrase
	if d.Retimes {
		once = r.find(r.rules.oneRun, rest)
	}
	if !once.isEmpty() {
		d.Ref.OneRun, rest.to = true, once.from
		if day, ok := once.fact(tagWhich); ok {
			r.reference(&d.Request, span{day.From, day.To}, now)
		}
	}
	which, named := r.command.fact(tagWhich)
	if named {
		r.reference(&d.Request, span{which.From, which.To}, now)
	}
	switch {
	case d.Action == intent.Other:
	case d.Action == intent.Settings:
		r.settings(&d.Request, rest, now)
	case r.command.has(tagRename):
		title := without(r.trimEnd(rest, r.rules.closing), nil)
		d.Title = r.titleOf(title)
		r.mark(roleTitle, title...)
	case d.Action == intent.Cancel || d.Action == intent.Done || d.Action == intent.Resume:
		r.reference(&d.Request, rest, now)
	default:
		if left := r.commandTime(&d.Request, rest, now); d.Action != intent.List && d.Action != intent.Change && !named {
			r.name(&d.Request, left, now)
		}
	}
	return d
}

// commandTime reads the time that is the command's own, and returns the other words.
func (r *parser) commandTime(req *intent.Request, rest span, now time.Time) []span {
	phrases, cuts := []phrase{r.command}, []span{}
	groups := r.timesIn(rest, now)
	if context, ok := r.command.fact(tagContext); ok && len(groups) == 0 {
		groups = r.timesIn(span{context.From, context.To}, now) // "no school next week, skip it"
	}
	for _, g := range groups {
		if g.first().has(tagInner) && g.spec.HasHour() && req.Action != intent.List {
			pickByTime(&req.Ref, g, now)
		} else if len(phrases) == 1 || req.Action != intent.Change {
			phrases = append(phrases, g.phrases...)
		}
		cuts = append(cuts, g.span)
	}
	r.mark(roleSchedule, cuts...)
	req.When = r.specOf(now, phrases...)
	if req.Action == intent.Skip {
		pickByClock(&req.Ref, req.When)
	}
	if req.Nag > 0 && req.When.Exact() {
		req.Nag, req.When = max(req.When.Elapsed(), time.Minute), when.Spec{}
	}
	return without(rest, cuts)
}

// readReaction reads a reply to a delivered reminder. Unless it asks for a new one, a
// time in it is a snooze, and a vague time the usual snooze.
func (r *parser) readReaction(d intent.Draft, now time.Time) intent.Draft {
	anew := slices.ContainsFunc(r.phrases, func(p phrase) bool { return p.has(tagAnew) })
	if d.HasVerb && d.Title != "" && !anew || d.ForTasks || d.When.Repeats() || len(d.For.Names) > 0 {
		return d
	}
	snooze, said := intent.Draft{Request: intent.Request{Action: intent.Snooze, For: intent.Audience{Speaker: slices.ContainsFunc(r.phrases, phrase.asksOutright)}}}, r.match(r.rules.reaction, 0)
	if snooze.When = r.specOf(now, said); !snooze.When.IsZero() { // "1h" is no clock time here
		return snooze
	}
	for _, g := range slices.Backward(r.timesIn(r.all(), now)) {
		if !g.spec.Doubtful() {
			if snooze.When = g.spec; !d.When.Doubtful() && !d.When.IsZero() {
				snooze.When = d.When
			}
			return snooze
		}
	}
	switch {
	case !d.When.IsZero() && !d.When.Vague():
		snooze.When = d.When
	case said.has(grammar.Tag(intent.Done)) && d.When.IsZero():
		return intent.Draft{Request: intent.Request{Action: intent.Done}}
	case said.isEmpty() && d.When.IsZero():
		return d
	}
	return snooze
}

func (r *parser) timesIn(s span, now time.Time) []timeGroup {
	return r.groups(r.scan(s), now, func(g span) (before, after bool) { return g.from == s.from, false })
}

func (r *parser) settings(req *intent.Request, rest span, now time.Time) {
	if f, ok := r.command.fact(tagPlace); ok {
		place := r.words(r.trimEnd(span{f.From, f.To}, r.rules.closing))
		if req.Set.Zone, ok = findZone(parsersOf(place, token.Split(place))); !ok {
			req.Set.UnknownZone = tidy(place)
		}
	}
	for _, l := range languages() {
		if r.command.has(grammar.Tag(l.Code)) {
			req.Set.Language = l.Code
		}
	}
	if r.command.has(tagDefaultTime) {
		req.Set.DefaultTime = &rule.Clock{} // filled in with the other times
		if groups := r.timesIn(rest, now); len(groups) > 0 {
			req.When = groups[0].spec
		}
	}
}
