package parse

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
	"tickler/bot/internal/when"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

var (
	commands = []intent.Action{intent.List, intent.Cancel, intent.Change, intent.Snooze, intent.Done, intent.Skip, intent.Pause, intent.Resume, intent.Undo, intent.Settings, intent.History, intent.File, intent.Help}
	edits    = []intent.Action{intent.Cancel, intent.Change, intent.Snooze, intent.Done, intent.Skip, intent.Pause, intent.Resume}
	remarks  = []intent.Remark{intent.Thanks, intent.Greeting, intent.Yes, intent.No, intent.Choice, intent.WhichDate}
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
	r.takeFollowThrough(&d.Follow, r.command, now)
	takePointer(&d.Ref, r.command)
	r.mark(roleRequest, r.command.span)
	rest := span{r.command.to, len(r.tokens)}
	if !r.command.has(tagRename) && slices.Contains(edits, d.Action) && !r.find(r.rules.another, rest).isEmpty() {
		return refusal(when.Several)
	}
	if once := r.find(r.rules.oneRun, rest); !once.isEmpty() && (d.Retimes || d.Action == intent.Cancel) {
		d.Ref.OneRun, rest.to = true, once.from
		if day, ok := once.fact(tagWhich); ok {
			r.reference(&d.Request, span{day.From, day.To}, now)
		}
	}
	if d.Retimes {
		d.Ref.Replaced = r.oldClocksIn(r.command, now)
		d.Ref.OneRun = d.Ref.OneRun || slices.ContainsFunc(r.cuesIn(r.all()), func(p phrase) bool { return p.has(tagOneRun) }) // "move it just this once to 6"
	}
	named := r.command.has(tagWhich)
	for _, f := range r.command.facts {
		if f.Tag == tagWhich {
			r.reference(&d.Request, span{f.From, f.To}, now)
		}
	}
	switch {
	case d.Remark == intent.WhichDate:
		d.When = r.specOf(now, r.command)
	case d.Action == intent.Other:
	case d.Action == intent.Settings:
		r.settings(&d.Request, rest, now)
	case r.command.has(tagRename):
		title := without(r.trimEnd(rest, r.rules.closing), nil)
		d.Title = r.titleOf(title)
		r.mark(roleTitle, title...)
	default:
		r.readObject(&d.Request, rest, named, now)
	}
	return d
}

// readObject reads what follows a command: its time, the reminder that it is about,
// and further clauses. Those are reasons, unless they hold an instruction.
func (r *parser) readObject(req *intent.Request, rest span, named bool, now time.Time) {
	own, further := r.ownClause(rest, now)
	left := []span{own}
	if r.takesTime(req.Action, own, now) {
		timed := own
		if len(further) > 0 && len(r.timesIn(own, now)) == 0 && req.Action != intent.Change { // "pause it, I'm away until Monday"
			timed.to, further = rest.to, asReasons(further)
		}
		left = without(own, r.commandTime(req, timed, now))
		switch {
		case req.Action == intent.List:
			req.Ref.Context = r.nameIn(left, now)
		case req.Action != intent.Change && !named:
			r.name(req, left, now)
		}
		if req.Action == intent.Cancel {
			settleCue(req, now)
		}
	} else {
		r.reference(req, own, now)
	}
	if len(further) > 0 {
		req.Ref.Context = r.nameOf(r.words(span{further[0].from, rest.to}))
	}
	if !slices.Contains(edits, req.Action) || req.Nag > 0 {
		return
	}
	for _, piece := range left { // a name may look like anything, but what follows it may not
		further = append(further, clause{span: piece, opened: !named && req.Action != intent.Change && piece.from == rest.from})
	}
	words := r.instructionIn(further)
	req.Leftover = cmp.Or(r.words(words), req.Leftover)
	r.mark(roleLeftover, words)
}

// takesTime says that a time after a command says when, and not which reminder.
func (r *parser) takesTime(action intent.Action, own span, now time.Time) bool {
	if action == intent.Cancel { // "cancel the pills next week" is no end to them
		return slices.ContainsFunc(r.timesIn(own, now), func(g timeGroup) bool { return g.spec.Spans(now) && !g.first().has(tagTimes) })
	}
	return action != intent.Done && action != intent.Resume
}

// ownClause is the start of a span, up to the first break that is not inside a time.
func (r *parser) ownClause(s span, now time.Time) (own span, further []clause) {
	times, all := r.timesIn(s, now), r.clauses(s)
	if len(all) == 0 {
		return s, nil
	}
	own = span{s.from, all[0].to}
	if all[0].from > s.from && len(r.timesIn(all[0].span, now)) == 0 && !r.tokens[s.from].IsSign(":") { // "skip it, I'm away"
		own.to, all = s.from, append([]clause{{}}, all...)
		all[1].later = true
	}
	for _, c := range all[1:] {
		if further == nil && slices.ContainsFunc(times, func(g timeGroup) bool { return g.from < own.to && g.to > c.from || g.span == c.span }) {
			own.to = c.to
		} else {
			further = append(further, c)
		}
	}
	return own, further
}

// commandTime reads the time that is the command's own, and returns its words.
func (r *parser) commandTime(req *intent.Request, rest span, now time.Time) []span {
	phrases, groups := []phrase{r.command}, r.timesIn(rest, now)
	if context, ok := r.command.fact(tagContext); ok {
		req.Ref.Context = r.nameOf(r.captured(context))
		if background := r.timesIn(span{context.From, context.To}, now); len(groups) == 0 || datesWeekday(background, groups) {
			groups = append(groups, background...) // "no school next week, skip it"
		}
	}
	for _, g := range groups {
		if g.first().has(tagInner) && g.spec.HasHour() && req.Action != intent.List {
			pickByTime(&req.Ref, g, now)
			continue
		}
		switch last := phrases[len(phrases)-1]; {
		case len(phrases) == 1 || req.Action != intent.Change:
			phrases = append(phrases, g.phrases...)
		case g.spec.Clashes(r.specOf(now, phrases...)) || r.isDenied(g): // "Friday, not Thursday"
			req.Ref.Replaced = append(req.Ref.Replaced, g.spec.OldClocks()...)
		case r.isBlank(span{last.to, g.from}):
			phrases = append(phrases, g.phrases...)
		default: // it may or may not be the rest of the new time
			req.Leftover = r.words(span{last.to, g.to})
		}
	}
	r.mark(roleSchedule, spansOf(groups)...)
	req.When = r.specOf(now, phrases...)
	if req.Action == intent.Skip {
		pickByClock(&req.Ref, req.When)
	}
	if req.Nag > 0 && req.When.Exact() {
		req.Nag, req.When = max(req.When.Elapsed(), time.Minute), when.Spec{}
	}
	return spansOf(groups)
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
			if snooze.When = *g.spec; !d.When.Doubtful() && !d.When.IsZero() {
				snooze.When = d.When
			}
			return snooze
		}
	}
	switch {
	case !d.When.IsZero() && (!d.When.Vague() || said.isEmpty() && d.Title != ""):
		snooze.When = d.When
	case said.has(grammar.Tag(intent.Done)) && d.When.IsZero():
		return intent.Draft{Request: intent.Request{Action: intent.Done, OnlyQuiet: said.has(tagOnlyQuiet)}}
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
		if req.Set.Zone, ok = findZone(place, token.Split(place)); !ok {
			req.Set.UnknownZone = tidy(place)
		}
	}
	if f, ok := r.command.fact(tagRegion); ok {
		req.Set.Holidays = r.regionAt(span{f.From, f.To})
	}
	for _, l := range languages() {
		if r.command.has(grammar.Tag(l.Code)) {
			req.Set.Language = l.Code
		}
	}
	req.Set.TwelveHour, req.Set.TwentyFourHour = r.command.has(tagTwelveHour), r.command.has(tagTwentyFourHour)
	if r.command.has(tagMirrorOn) {
		req.Set.ShowInCalendar = scheduler.On
	} else if r.command.has(tagMirrorOff) {
		req.Set.ShowInCalendar = scheduler.Off
	}
	if r.command.has(tagDefaultSnooze) {
		req.Set.Snooze = new(r.specOf(now, r.command).Elapsed())
	}
	if r.command.has(tagDefaultTime) {
		req.Set.DefaultTime = &rule.Clock{} // filled in with the other times
		if groups := r.timesIn(rest, now); len(groups) > 0 {
			req.When = *groups[0].spec
		}
	}
}
