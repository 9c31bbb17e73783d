package parse

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/intent"
)

// readFollowUp reads a message that starts with no command as being about a reminder
// that exists. d is the same message as a new request. Package dialog chooses
// between the two, since that depends on what exists.
func (r *parser) readFollowUp(d *intent.Draft, now time.Time) intent.FollowUp {
	if d.ForTasks || r.isPlainRequest(d) {
		return intent.FollowUp{}
	}
	clauses := r.clauses(r.all())
	cue, main := r.strongestCue(clauses)
	if d.HasVerb && !cue.has(tagDespiteVerb) {
		return intent.FollowUp{}
	}
	isChore := r.match(r.rules.cue, 0).has(tagChore)
	if isChore && cue.has(tagStrict) && !cue.has(tagSure) { // "drop off the dog at 4"
		cue = phrase{}
	}
	mayBeChore := r.mayBeChore(cue, d)
	if mayBeChore && r.followsItsTime(cue, now) { // "Saturdays at 9 move the bins"
		words := r.nameIn([]span{r.all()}, now)
		mayDeny := actionOf(cue) != intent.Change && cue.to == len(r.tokens) // "tomorrow at 4 skip"
		return intent.FollowUp{Words: words, Talks: mayDeny || r.talks(d, clauses)}
	}
	withCue := *r
	withCue.command, r = cue, &withCue // as after a command, "until Friday" is then a time by itself
	f := intent.FollowUp{Sure: cue.has(tagSure), Chore: isChore, Talks: !isChore && r.talks(d, clauses)}
	command, at := r.laterCommand(clauses, now)
	if command.Action == intent.Change && d.When.Repeats() && d.When.HasTime() && r.onlyBounds(command, clauses[at]) {
		at = -1 // "stretch every hour, not between 10pm and 7am" is one request
	}
	if at >= 0 && !d.HasVerb {
		f.Draft, f.Sure, main, clauses = command, true, at, clauses[:at+1] // the command has read the rest
		r.pickByTopic(&f.Draft.Request, clauses[at-1], now)
	} else if !cue.isEmpty() {
		f.Draft, f.MayBeChore = r.readCue(cue, clauses, main, now), mayBeChore && !f.Sure && actionOf(cue) == intent.Change
	}
	if f.Draft.Action != "" && f.Draft.Action != intent.List {
		others := asReasons(slices.Delete(slices.Clone(clauses), main, main+1))
		f.Draft.Leftover = cmp.Or(r.words(r.instructionIn(others)), f.Draft.Leftover)
	}
	f.Words = r.nameIn(r.withoutCues(r.all()), now)
	isSeries := d.When.Repeats() && d.When.HasTime() && f.Words.HasSpecific()
	if ref := f.Draft.Ref; isSeries && f.Draft.Action == intent.Skip && ref.Name.Text == "" && !ref.It && len(ref.Numbers) == 0 {
		f.Draft, f.Sure = intent.Draft{}, false // "walk daily at 8, not on Sundays" is one request
	}
	f.Draft.Language = d.Language
	return f
}

// onlyBounds says that a clause which reads as a command could as well bound the series before it.
func (r *parser) onlyBounds(command intent.Draft, c clause) bool {
	_, narrows := command.When.Narrowing()
	return narrows || slices.ContainsFunc(r.phrases, func(p phrase) bool { return p.from == c.from && p.has(tagBound) })
}

// mayExtend says that a snooze is also the words for a later end: "3 more days".
func (r *parser) mayExtend(snooze intent.Draft, now time.Time) bool {
	later := snooze.When.Postponed(now)
	return r.match(r.rules.cue, 0).has(tagExtends) && !later.Exact()
}

// pickByTopic lets the clause before a change say which run that is for: "Monday's stand-up, move it to 3".
func (r *parser) pickByTopic(req *intent.Request, topic clause, now time.Time) {
	if !req.Retimes || req.Ref.Name.Text != "" || !req.Ref.Day.IsZero() || r.match(r.rules.ordinary, topic.from).has(tagStatement) {
		return
	}
	for _, g := range r.timesIn(topic.span, now) {
		if g.from > topic.from && g.to == topic.to && !g.spec.Doubtful() {
			pickRun(req, g, now)
		}
	}
}

// mayBeChore says that a cue is only a verb, which could as well be the subject of the new request d.
func (r *parser) mayBeChore(cue phrase, d *intent.Draft) bool {
	return !cue.isEmpty() && !d.When.IsZero() && r.match(r.rules.cueOrChore, cue.from).to == cue.to
}

// followsItsTime says that a verb comes after a time of day and has no time after it, as the subject of a request does.
func (r *parser) followsItsTime(verb phrase, now time.Time) bool {
	hasTime := func(g timeGroup) bool { return g.spec.HasHour() || g.spec.Exact() }
	return slices.ContainsFunc(r.timesIn(span{0, verb.from}, now), hasTime) && len(r.timesIn(span{verb.to, len(r.tokens)}, now)) == 0
}

// isPlainRequest says that a message starts with "remind me", has a subject of
// several words and a time of its own, and no cue such as "too" at its end or after its verb.
func (r *parser) isPlainRequest(d *intent.Draft) bool {
	if !d.HasVerb || !strings.Contains(d.Title, " ") || !d.When.HasTime() || d.When.Shifted() {
		return false
	}
	first, end := r.phrases[0], len(r.tokens)
	return first.from == 0 && first.has(tagSpeaker) && !r.match(r.rules.cue, end-1).has(tagDespiteVerb) && !r.match(r.rules.cue, first.to).has(tagRather)
}

// talks says that a message with no verb reads as talk, and not as a thing to do:
// a clause of it is a statement, or starts with chatter.
func (r *parser) talks(d *intent.Draft, clauses []clause) bool {
	return !d.HasIntent && slices.ContainsFunc(clauses, func(c clause) bool {
		chatters := r.trimStart(c.span, r.rules.chatter).from > r.trimStart(c.span, r.rules.opening).from
		return chatters || r.match(r.rules.ordinary, c.from).has(tagStatement)
	})
}

// laterCommand finds a command that comes after a reason or an apology, and the index of its clause.
func (r *parser) laterCommand(clauses []clause, now time.Time) (intent.Draft, int) {
	const mostClauses = 4
	if len(clauses) == 0 || r.isOnlyTime(clauses[0].span, r.timesIn(clauses[0].span, now)) { // "tomorrow at 9, pause the campaign"
		return intent.Draft{}, -1
	}
	for i := 1; i < min(len(clauses), mostClauses); i++ {
		rest := r.parser(r.words(span{clauses[i].from, len(r.tokens)}))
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

// nameIn joins the words of some pieces that are no times.
func (r *parser) nameIn(pieces []span, now time.Time) intent.Name {
	var all []string
	for _, piece := range pieces {
		for _, words := range without(piece, spansOf(r.timesIn(piece, now))) {
			all = append(all, r.words(words))
		}
	}
	return r.nameOf(tidy(strings.Join(all, ", ")))
}
