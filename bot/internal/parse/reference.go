package parse

import (
	"strings"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
	"tickler/bot/internal/when"
	"tickler/scheduler/rule"
)

// reference reads words that pick a reminder by its title or its time.
func (r *parser) reference(req *intent.Request, s span, now time.Time) {
	var cuts []span
	for _, g := range r.timesIn(s, now) {
		if req.Action != intent.List && g.spec.Repeats() && !g.spec.HasTime() && g.spec.Weekdays() != 0 && !g.first().has(tagStep) { // "on Fridays"
			req.Ref.Weekdays, cuts = g.spec.Weekdays(), append(cuts, g.span)
		} else if pointer := r.match(r.rules.pointer, g.from); !pointer.has(tagNumber) && !g.first().has(tagNumber) && pickByTime(&req.Ref, g, now) {
			if pickByPartOfDay(req, *g.spec); req.Action == intent.Change && g.spec.OpenEnded() { // "from tomorrow" is for good
				req.Ref.Day = rule.Date{}
			}
			cuts = append(cuts, g.span)
		} else if req.Action == intent.Change && pickByPeriod(&req.Ref, g, now) { // "move yoga next week to Friday"
			cuts = append(cuts, g.span)
		}
	}
	r.mark(roleName, cuts...)
	r.name(req, without(s, cuts), now)
}

// oldClocksIn finds a time of day that the words of a change pass over: "moved from 8am to", "instead of 8am".
// It reads them by themselves, since "from 8am" would else run on into "to 9am".
func (r *parser) oldClocksIn(change phrase, now time.Time) []rule.Clock {
	alone, own := r.parser(r.words(change.span)), r.specOf(now, change)
	isNew := !change.has(tagOld) && (own.HasTime() || own.Bounded()) // "no, in the evening"
	if groups := alone.timesIn(alone.all(), now); len(groups) == 1 && !isNew {
		return groups[0].spec.OldClocks()
	}
	return nil
}

// pickByTime picks by a day or a clock time. It reports whether the group is such.
func pickByTime(ref *intent.Reference, g timeGroup, now time.Time) bool {
	if g.first().has(tagInner) && g.from > 0 && pickByPeriod(ref, g, now) { // after the verb
		return true
	}
	first, last, doubt := g.spec.Dates(now)
	if doubt != nil || first != last || g.spec.Exact() {
		return false
	}
	if g.spec.Shifted() && first.IsZero() {
		ref.Warning = g.spec
		return true
	}
	if !g.spec.Repeats() && !first.IsZero() {
		opens := g.from == 0 && g.first().has(tagWeekday) && !g.first().has(tagInner) // "on Thursday it is at 6"
		ref.Day, ref.Recurs = first, g.spec.MayNameSeries() && !opens
	}
	return !g.spec.HasHour() || pickByClock(ref, *g.spec)
}

// pickByPeriod picks by several days in a row: "next week". It reports whether the group is such.
func pickByPeriod(ref *intent.Reference, g timeGroup, now time.Time) bool {
	first, last, doubt := g.spec.Dates(now)
	if doubt != nil || first == last || g.spec.HasTime() || g.spec.OpenEnded() {
		return false
	}
	ref.Day, ref.LastDay = first, last
	return true
}

// pickByClock reports whether spec has one time of day to pick by.
func pickByClock(ref *intent.Reference, spec when.Spec) bool {
	ref.PartsOfDay = append(ref.PartsOfDay, spec.PartsOfDay()...)
	c, eitherHalf, ok := spec.ClockToPickBy()
	if ok {
		ref.Clock, ref.Rough, ref.EitherHalf = &c, !spec.HasHour(), eitherHalf
	}
	return ok
}

// pickByPartOfDay lets "the evening one" pick among the times of a series that is changed,
// skipped or cancelled, and "tomorrow evening" among any. Elsewhere it may be part of a title.
func pickByPartOfDay(r *intent.Request, spec when.Spec) {
	if r.Action == intent.Change || r.Action == intent.Skip || r.Action == intent.Cancel || !r.Ref.Day.IsZero() {
		pickByClock(&r.Ref, spec)
	}
}

// name takes the pointers off the ends of the pieces. The rest are words of a title.
func (r *parser) name(req *intent.Request, pieces []span, now time.Time) {
	ref := &req.Ref
	var words []span
	for _, piece := range pieces {
		for !piece.isEmpty() {
			p := r.match(r.rules.pointer, piece.from)
			if p.isEmpty() && r.tokens[piece.from].Kind != token.Sign {
				break
			}
			takePointer(ref, p)
			pickByPartOfDay(req, r.specOf(now, p))
			piece.from = max(p.to, piece.from+1)
		}
		if piece = r.trimEnd(r.trimEnd(piece, r.rules.closing), r.rules.pointer); !piece.isEmpty() {
			pickByPartOfDay(req, r.specOf(now, r.match(r.rules.pointer, piece.to)))
			words = append(words, piece)
		}
	}
	r.mark(roleName, words...)
	text := ref.Name.Text
	for _, piece := range words {
		text = strings.TrimSpace(text + " " + token.Unquote(tidy(r.words(piece))))
	}
	if ref.Name = r.nameOf(text); text != "" {
		ref.All, ref.It = false, false // "all the dentist ones" is not all
	}
}

// nameOf gives each word the least weight that it has in the languages that the user may be mixing: the message's,
// their own and English. Any other would make a small word of the "hat" of "cancel the hat one".
func (r *parser) nameOf(text string) intent.Name {
	name, tokens := intent.Name{Text: text, Compounds: r.Compounds}, token.Split(text)
	for _, t := range tokens {
		name.Words = append(name.Words, intent.NameWord{Token: t, Weight: intent.Specific})
	}
	for _, l := range languages() {
		if l != r.language && l.Code != r.usersLanguage && l.Code != locale.English {
			continue
		}
		name.Endings = append(name.Endings, l.Endings...)
		words := l.parserOf(text, tokens)
		for weight, rule := range [...]grammar.Rule{intent.Joining: l.rules.itemJoint, intent.Little: l.rules.little, intent.Common: l.rules.common} {
			for _, p := range words.findAll(rule, words.all()) {
				for at := p.from; at < p.to; at++ {
					name.Words[at].Weight = min(name.Words[at].Weight, intent.Weight(weight))
				}
			}
		}
	}
	for at, t := range tokens {
		if t.Kind == token.Sign {
			name.Words[at].Weight = intent.Joining
		}
	}
	return name
}

// takePointer notes the numbers, kinds, "all" and "it" of a phrase.
func takePointer(ref *intent.Reference, p phrase) {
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
