package parse

import (
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/when"
)

// sentenceParts splits "at 9 to call HR and at 14:00 to prepare the review". It is nil
// unless each side of a joint has a time and a subject of its own. What it leaves
// together is a leftover, and so is asked about.
func (r *parser) sentenceParts(now time.Time) []part {
	joints := r.partJoints(now)
	if len(joints) == 0 {
		return nil
	}
	body, frame := r.frame(joints[len(joints)-1].from, now)
	joints = slices.DeleteFunc(joints, func(joint phrase) bool { return joint.from < body.from })
	var parts []part
	var after []phrase   // the joint before each part but the first
	const mostMisses = 4 // each reads the words after it once more
	end, misses := body.to, 0
	for _, joint := range slices.Backward(joints) {
		if joint.to >= end {
			continue
		}
		if p := r.readPart(span{joint.to, end}, now); p.isRequest() {
			parts, after, end, misses = slices.Insert(parts, 0, p), slices.Insert(after, 0, joint), joint.from, 0
		} else if misses++; misses > mostMisses {
			return nil
		}
	}
	first := r.readPart(span{body.from, end}, now)
	if wakes := len(first.verbs) > 0 && first.verbs[0].has(tagLatest); len(parts) == 0 || !first.timed() || first.draft.Title == "" && !wakes {
		return nil
	}
	parts = slices.Insert(parts, 0, first)
	asks := len(first.verbs) > 0 || len(frame.verbs) > 0
	if !asks && slices.ContainsFunc(parts, part.isSentence) {
		return nil
	}
	if !asks && !first.draft.When.HasTime() && (parts[1].draft.HasIntent || first.draft.When.Repeats() || first.match(r.rules.ordinary, 0).has(tagStatement)) {
		return nil // "Jo is away this week. Water her plants at 6" starts with background
	}
	for i, joint := range after {
		// In "the talk is at 3, at 2 remind me to leave", only the second time is asked for.
		if !asks && (parts[i+1].draft.HasVerb || !first.draft.When.HasTime() && !parts[i+1].draft.When.HasTime()) || !parts[i+1].standsAfter(parts[i], joint) {
			return nil
		}
	}
	linkParts(parts, after, frame.draft, now)
	r.shareVerb(parts, after)
	return parts
}

// linkParts gives each part what the one before it says for both.
func linkParts(parts []part, joints []phrase, frame intent.Draft, now time.Time) {
	if parts[len(parts)-1].mayDateAll(parts[0], now) {
		parts[0].draft.When.Question(when.NoDay, "")
	}
	parts[0].takeHeading(frame)
	var series part // the last that named its days
	for i, joint := range joints {
		before, p := parts[i], &parts[i+1]
		if own := p.draft.When; joint.has(tagThen) && own.Exact() && (!before.draft.When.Exact() || own.Elapsed() <= before.draft.When.Elapsed()) {
			p.draft.When.Thereafter()
		}
		if !before.follows {
			series = before
		}
		p.follow(before)
		switch earlier := series.draft.When; {
		case !p.follows || !earlier.Repeats() || p.draft.When.Lags():
		case p.draft.HasVerb || earlier.Exact():
			p.follows = false
		case !series.timeFirst() && series.endsWithDay(now): // "pills at 8 every day and call Ann at 5"
			p.draft.When.Question(when.NoDay, "")
			p.follows = false
		}
		heading := frame
		if p.follows && frame.When.HasDay() { // the part before has that day, or a nearer one
			heading.When = when.Spec{}
		}
		p.takeVerb(before.draft)
		p.takeHeading(heading)
	}
}

// shareVerb makes "Call Bob" of the second part of "call Ann at 3 and Bob at 5". The subjects
// must be of one kind: in "call Ann at 3 and the party at 8", nobody calls the party.
func (r *parser) shareVerb(parts []part, joints []phrase) {
	first := parts[0]
	if len(first.titleSpans) != 1 {
		return
	}
	verb := first.match(r.rules.sharedVerb, first.titleSpans[0].from)
	model := first.match(r.rules.verbObject, verb.to)
	if verb.isEmpty() || model.to != first.titleSpans[0].to {
		return
	}
	for i, joint := range joints {
		p := &parts[i+1]
		if len(p.titleSpans) != 1 || len(p.opened)+len(p.verbs) > 0 || joint.has(tagWeak) && i == len(joints)-1 {
			return
		}
		object := p.match(r.rules.verbObject, p.titleSpans[0].from)
		if object.span != p.titleSpans[0] || object.has(tagName) != model.has(tagName) || object.has(tagWeak) && !model.has(tagWeak) {
			return
		}
		p.draft.Title = first.titleOf([]span{verb.span}) + " " + tidy(p.words(object.span))
	}
}

// frame finds words around the parts that hold for them all: "my day tomorrow:" before
// them, or "remind me 10 minutes before" after them. body is the rest.
func (r *parser) frame(lastJoint int, now time.Time) (body span, frame part) {
	body, frame = r.trimStart(r.all(), r.rules.bullet), r.readPart(span{}, now)
	if all := r.clauses(body); len(all) > 2 {
		last := r.readPart(span{all[len(all)-1].from, body.to}, now)
		if w := last.draft.When; last.draft.HasVerb && !w.HasTime() && !w.Dated() && (last.draft.Title == "" || last.subjectMatches(r.rules.listWords)) {
			last.draft.Title = ""
			body.to, frame = all[len(all)-2].to, last
		}
	}
	for at := body.from + 1; at < lastJoint; at++ {
		if r.tokens[at].IsSign(":\n.!") && !r.insidePhrase(at) {
			if heading := r.readHeading(span{body.from, at}, now); heading.draft.Title == "" && !heading.draft.When.HasHour() {
				heading.takeHeading(frame.draft)
				heading.verbs = append(heading.verbs, frame.verbs...)
				return r.trimStart(span{at + 1, body.to}, r.rules.bullet), heading
			}
			break
		}
	}
	return body, frame
}

// partJoints returns the likeliest end of a request between each two times, before any note.
func (r *parser) partJoints(now time.Time) (joints []phrase) {
	phrases := r.phrases
	if i := slices.IndexFunc(phrases, func(p phrase) bool { return p.kind() == tagNote }); i >= 0 {
		phrases = phrases[:i]
	}
	var before span
	var gaps []phrase // where an hour follows a subject with no joint
	for _, run := range r.runs(phrases, now) {
		if run.first().has(tagInner) || len(run.phrases) == 1 && run.first().has(tagBound) {
			continue
		}
		joint := r.jointBetween(before, run.span)
		if !joint.isEmpty() {
			joints = append(joints, joint)
		} else if p := run.first(); !before.isEmpty() && r.tokens[p.from-1].Alphanumeric() && p.has(tagHour) && !p.has(tagSoft) && !p.has(tagWeak) {
			gaps = append(gaps, phrase{span: span{run.from, run.from}})
		}
		switch inner := r.jointWithin(run); {
		case inner.isEmpty():
		case joint.isEmpty() || joint.to < run.from:
			joints = append(joints, inner)
		case joint.has(tagWeak) && r.endsPartBefore(run, inner, now):
			joints[len(joints)-1] = inner
		}
		before = run.span
	}
	if len(joints) == 0 && len(gaps) > 1 { // "9am plan 11am review 3pm demo"; one such hour is the subject's
		return gaps
	}
	return joints
}

// jointBetween picks the joint that a time or a request follows, or else a verb, or else the last.
func (r *parser) jointBetween(before, after span) (best phrase) {
	if before.isEmpty() {
		return best
	}
	most := 0
	for _, joint := range r.findAll(r.rules.partJoint, span{before.to, after.from + 1}) {
		next, score := r.match(r.rules.phrase, joint.to), 0
		switch {
		case r.insidePhrase(joint.from):
			continue
		case joint.to >= after.from || next.has(tagRequest) || !r.match(r.rules.partFor, joint.to).isEmpty():
			score = 4
		case joint.from == before.to:
			score = 3
		case !r.match(r.rules.partVerb, joint.to).isEmpty():
			score = 2
		case joint.has(tagThen) || joint.to-joint.from > 1:
			score = 1
		}
		if score > most || score == most && score < 4 {
			best, most = joint, score
		}
	}
	return best
}

// jointWithin finds the comma of "call Ann at 3, at 5 call Bob". An "and" there
// needs a verb after the times: in "pills at 9 and 5 after meals" they belong together.
func (r *parser) jointWithin(run timeRun) (joint phrase) {
	for _, p := range run.phrases {
		if p.has(tagTime) || p.isEmpty() {
			continue
		}
		next := r.match(r.rules.partJoint, p.from)
		if !next.isEmpty() && !joint.isEmpty() {
			return phrase{} // a list of times
		} else if !next.isEmpty() {
			joint = next
		}
	}
	if !joint.isEmpty() && !joint.has(tagWeak) && !joint.has(tagThen) && r.match(r.rules.partVerb, run.to).isEmpty() {
		return phrase{}
	}
	return joint
}

// endsPartBefore is for the "for 7 days" of "at 8 take the pill, for 7 days, and at 9 take iron":
// what stands before ", and" has no time of day, and so is no start of the next request.
func (r *parser) endsPartBefore(run timeRun, joint phrase, now time.Time) bool {
	head := slices.DeleteFunc(slices.Clone(run.phrases), func(p phrase) bool { return p.from >= joint.from })
	return joint.to-joint.from > 1 && !new(r.specOf(now, head...)).HasTime()
}

// isRequest says that a later part has a time and a subject, and does not go on with the part before.
func (p part) isRequest() bool {
	w := p.draft.When
	switch {
	case !p.timed() || p.draft.Title == "" || p.draft.Start != nil || p.draft.Nag > 0 && w.Exact():
		return false
	case !p.match(p.rules.noPart, 0).isEmpty() || len(p.opened) == 0 && p.subjectMatches(p.rules.noPart):
		return false
	case w.Lags() && w.HasDay(): // "then 20mg after a week"
		return false
	case w.Shifted() && !w.HasDay():
		return !p.has(tagEvent) && len(p.opened) > 0 || p.has(tagThereafter)
	}
	return !w.Vague() || len(p.opened) > 0
}

// standsAfter says that a part's time is its own, and not one that the subject before it speaks of.
func (p part) standsAfter(before part, joint phrase) bool {
	own, earlier := p.draft.When, before.draft.When
	opened := len(p.opened) > 0 && p.opened[0] == p.titleSpans[0].from
	switch {
	case joint.isEmpty():
		return before.timeFirst() && !before.subjectHasHour() && before.find(p.rules.ownsTime, before.all()).isEmpty()
	case !earlier.HasTime() && own.HasTime() && !own.Dated() && len(p.opened) == 0 && !p.subjectMatches(p.rules.partVerb):
		return false // "descale it every 3 weeks. 20:00 is good"
	case before.hasOnlyBackground() && !p.draft.HasVerb && p.timeFirst():
		return false // "I'm on antibiotics. Remind me at 8 and at 20:00 to take them"
	case p.draft.HasVerb, opened && p.timeFirst():
		return true
	case len(p.opened) > 0 && !opened && before.timeFirst(): // "remind Bob at 2 to sign and Jo at 4 to post it"
		return false
	case p.draft.Leftover != "" && (joint.has(tagWeak) || !own.HasTime()): // it may be a condition on the part before
		return false
	case before.subjectHasHour(): // "at 8 that the shop opens at 9 and shuts at 5"
		return false
	case !own.HasTime() && earlier.HasTime() && !own.Lags(): // "at 9 to buy milk and Sunday papers"
		return opened || !earlier.Repeats() && p.timeFirst() && p.subjectMatches(p.rules.partVerb)
	case p.timeFirst() || !before.timeFirst():
		return true
	case !p.find(p.rules.ownsTime, span{0, p.timeSpans[0].from}).isEmpty() || p.match(p.rules.phrase, p.timeSpans[0].from).has(tagSoft):
		return false // "at 9 to call the vet and book a visit at 4"
	}
	// "At 5 to leave, train at 6" is one request, and "at 5 to bake it and take it out in an hour" may count from then.
	return (!joint.has(tagWeak) || p.subjectMatches(p.rules.partVerb)) && (!own.Exact() || earlier.Exact() || own.Lags() || joint.has(tagThen))
}

// isSentence says that it has no verb, and too many words to be only a subject.
func (p part) isSentence() bool {
	return len(p.verbs) == 0 && length(p.titleClauses(&p.draft)) > longSubject
}

// hasOnlyBackground says that all of its subject comes before its verb, and its time after that.
func (p part) hasOnlyBackground() bool {
	return p.draft.HasVerb && len(p.titleSpans) > 0 && p.titleSpans[len(p.titleSpans)-1].to <= p.verbs[0].from && !p.timeFirst()
}

// subjectHasHour says that an hour is left in its subject, and does not describe a thing there.
func (p part) subjectHasHour() bool {
	return slices.ContainsFunc(p.phrases, func(q phrase) bool {
		return q.has(tagHour) && !q.has(tagInner) && !q.has(tagWeak) && slices.ContainsFunc(p.titleSpans, func(s span) bool { return s.from <= q.from && q.from < s.to })
	})
}

// endsWithDay says that its last words are a day or a repeat, after its time of day.
func (p part) endsWithDay(now time.Time) bool {
	if len(p.phrases) == 0 {
		return false
	}
	last := p.phrases[len(p.phrases)-1]
	spec := p.specOf(now, last)
	return spec.Dated() && !spec.HasTime() && p.draft.When.HasTime() && p.isBlank(span{last.to, p.body.to})
}

// mayDateAll is for the "tomorrow" of "call Ann at 3 and Bob at 5 tomorrow".
func (p part) mayDateAll(first part, now time.Time) bool {
	own, earlier := p.draft.When, first.draft.When
	early, _ := earlier.Clock()
	late, sure := own.Clock()
	return !earlier.Dated() && !p.draft.HasVerb && p.endsWithDay(now) && (own.Repeats() || !own.OnlyToday()) && (!sure || early.Hour <= late.Hour)
}
