package parse

import (
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/when"
)

// readFollowUp reads a message that starts with no command as being about a reminder
// that exists. d is the same message as a new request. Package dialog chooses
// between the two, since that depends on what exists.
func (r *parser) readFollowUp(d intent.Draft, now time.Time) intent.FollowUp {
	clauses := r.clauses(r.all())
	cue, main := r.strongestCue(clauses)
	if d.ForTasks || d.HasVerb && !cue.has(tagDespiteVerb) {
		return intent.FollowUp{}
	}
	withCue := *r
	withCue.command, r = cue, &withCue // as after a command, "until Friday" is then a time by itself
	f := intent.FollowUp{Sure: cue.has(tagSure)}
	if command, at := r.laterCommand(clauses, now); at >= 0 && !d.HasVerb {
		f.Draft, f.Sure, main = command, true, at
	} else if !cue.isEmpty() {
		f.Draft = r.readCue(cue, clauses, main, now)
	}
	if f.Draft.Action != "" && f.Draft.Action != intent.List {
		others := slices.Delete(slices.Clone(clauses), main, main+1)
		for i := range others {
			others[i].later = false // their times are reasons
		}
		if left := r.instructionIn(others, false); !left.isEmpty() {
			f.Draft.Leftover = r.words(left)
		}
	}
	f.Words, f.Draft.Language = r.nameIn(r.withoutCues(r.all()), now), d.Language
	return f
}

// laterCommand finds a command that comes after a reason or an apology, and the index of its clause.
func (r *parser) laterCommand(clauses []clause, now time.Time) (intent.Draft, int) {
	const mostClauses = 4
	if len(clauses) == 0 || r.isOnlyTime(clauses[0].span, r.timesIn(clauses[0].span, now)) { // "tomorrow at 9, pause the campaign"
		return intent.Draft{}, -1
	}
	for i := 1; i < min(len(clauses), mostClauses); i++ {
		rest := r.language.parser(r.words(span{clauses[i].from, len(r.tokens)}))
		if rest.command = rest.match(rest.rules.command, 0); rest.command.isEmpty() {
			continue
		}
		rest.phrases = rest.scan(span{rest.command.to, len(rest.tokens)})
		if d := rest.readCommand(now); slices.Contains(edits, d.Action) || d.Action == intent.Undo {
			return d, i
		}
	}
	return intent.Draft{}, -1
}

// cueOrder says which cue counts where a message has several: "no, it has moved".
var cueOrder = []intent.Action{intent.Other, intent.List, intent.Undo, intent.Change, intent.Pause, intent.Cancel, intent.Skip, intent.Resume, intent.Done}

// strongestCue returns the words that say what is to be done, and the index of their clause.
func (r *parser) strongestCue(clauses []clause) (best phrase, main int) {
	rank := func(p phrase) int {
		rank := slices.Index(cueOrder, actionOf(p))
		if !p.has(tagSure) {
			rank += len(cueOrder)
		}
		return rank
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
func (r *parser) cuesIn(s span) []phrase {
	return slices.DeleteFunc(r.findAll(r.rules.cue, s), func(p phrase) bool { return r.insidePhrase(p.from) })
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

// nameIn joins the words of some pieces that are no times.
func (r *parser) nameIn(pieces []span, now time.Time) intent.Name {
	text := ""
	for _, piece := range pieces {
		for _, words := range without(piece, spansOf(r.timesIn(piece, now))) {
			text += ", " + r.words(words)
		}
	}
	return nameOf(tidy(text[min(len(text), 1):]))
}

// readCue makes a command of a cue, with the times and the name in its clause.
func (r *parser) readCue(cue phrase, clauses []clause, main int, now time.Time) intent.Draft {
	d := intent.Draft{Request: intent.Request{Action: actionOf(cue)}}
	pieces := r.withoutCues(clauses[main].span)
	d.Ref.Name = r.nameIn(pieces, now)
	if note, ok := cue.fact(tagNote); ok {
		d.Note, d.Ref.Name = tidy(r.captured(note)), intent.Name{}
		if which, ok := cue.fact(tagWhich); ok {
			d.Ref.Name = nameOf(r.captured(which))
		}
		return d
	}
	if d.Action == intent.Other {
		d.Remark = intent.Feature
		return d
	}

	var before, after []timeGroup
	for _, g := range r.timesAmong(pieces, now) {
		if g.to <= cue.from {
			before = append(before, g)
		} else {
			after = append(after, g)
		}
	}
	if d.Action == intent.Skip && len(before) > 0 && len(after) > 0 && before[0].spec.Clashes(after[0].spec) { // "Friday, not Thursday"
		d.Action, after = intent.Change, nil
	}
	if d.Action == intent.Change && len(after) > 0 { // "tomorrow's stand-up is at 10 instead"
		for _, g := range before {
			pickRun(&d.Request, g, now)
		}
		before = nil
	}
	phrases := slices.DeleteFunc(r.cuesIn(r.all()), func(p phrase) bool { return actionOf(p) != actionOf(cue) })
	for _, p := range phrases {
		r.takeOptions(&d, p)
		d.Adds = d.Adds || p.has(tagAdds)
	}
	for _, g := range r.withOtherClauses(append(before, after...), clauses, main, now) {
		if d.Action != intent.Change || !g.first().has(tagInner) || !pickRun(&d.Request, g, now) {
			phrases = append(phrases, g.phrases...)
		}
	}
	d.When = r.specOf(now, phrases...)
	settleCue(&d.Request, now)
	return d
}

func (r *parser) timesAmong(pieces []span, now time.Time) (groups []timeGroup) {
	for _, piece := range pieces {
		groups = append(groups, r.timesIn(piece, now)...)
	}
	return groups
}

// withOtherClauses adds a clause that is only a time and completes the groups
// ("in the afternoon, at 4"). With no groups, it takes those of the first clause that has any.
func (r *parser) withOtherClauses(groups []timeGroup, clauses []clause, main int, now time.Time) []timeGroup {
	for i, c := range clauses {
		more := r.timesAmong(r.withoutCues(c.span), now)
		if i != main && (len(groups) == 0 || r.isOnlyTime(c.span, more) && !groups[len(groups)-1].spec.Clashes(more[0].spec)) {
			groups = append(groups, more...)
		}
	}
	return groups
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
	case d.When.IsZero(), d.When.Doubtful():
		d.Action, d.Unsure, d.When = intent.Cancel, d.Action == intent.Skip || d.When.Doubtful(), when.Spec{}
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
		return false
	}
	pickByPartOfDay(req, g.spec)
	return true
}
