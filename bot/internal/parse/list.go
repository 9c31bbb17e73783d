package parse

import (
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/when"
)

// line is one of a message, without its bullet.
type line struct {
	span
	bullet phrase
	indent int
}

// lines leaves out those with no words.
func (r *parser) lines() (all []line) {
	for from := 0; from < len(r.tokens); {
		l := line{span: span{from, from}}
		for l.to < len(r.tokens) && !r.tokens[l.to].IsSign("\n") {
			l.to++
		}
		if from > 0 {
			l.indent = r.tokens[from].Start - r.tokens[from-1].End
		}
		l.bullet = r.match(r.rules.bullet, from)
		if l.from, from = l.bullet.to, l.to+1; !r.isBlank(l.span) {
			all = append(all, l)
		}
	}
	return all
}

// listParts reads a message with a request on each line. It is nil unless two of
// them have a time and a subject, or are tasks: a shopping list is one request.
func (r *parser) listParts(now time.Time) (parts []part) {
	if !strings.Contains(r.text, "\n") {
		return nil
	}
	lines := r.lines()
	if len(lines) < 2 || len(lines) == 2 && lines[1].bullet.isEmpty() { // the second may be a note: it is read as a sentence
		return nil
	}
	parts = r.readLines(lines, now)
	if !isList(parts) {
		return nil
	}
	if !slices.ContainsFunc(parts, func(p part) bool { return !p.heading && !p.ticked }) { // on every line, a tick is only a bullet
		for i := range parts {
			parts[i].ticked = false
		}
	}
	return linkLines(parts, now)
}

// readLines makes a part of each heading, and of each request with the lines that
// go on with it. It stops once there are more than can be set.
func (r *parser) readLines(lines []line, now time.Time) (parts []part) {
	for i, timed := 0, 0; i < len(lines) && timed <= intent.MaxParts; i++ {
		item := lines[i]
		p := r.readPart(item.span, now)
		if r.isHeading(p, lines[i:], i == 0) {
			parts = append(parts, r.readHeading(item.span, now))
			continue
		}
		for i+1 < len(lines) {
			if next := r.readPart(lines[i+1].span, now); r.isHeading(next, lines[i+1:], false) || !next.goesOn(lines[i+1], item) {
				break
			}
			i++
		}
		if lines[i].to > item.to {
			p = r.readPart(span{item.from, lines[i].to}, now)
		}
		if p.ticked = item.bullet.has(tagTicked); p.timed() {
			timed++
		}
		parts = append(parts, p)
	}
	return parts
}

// isHeading says that the first of some lines holds for those below it.
func (r *parser) isHeading(p part, lines []line, first bool) bool {
	if len(lines) < 2 {
		return false
	}
	l, next := lines[0], lines[1]
	colon := len(p.tokens) > 0 && p.tokens[len(p.tokens)-1].IsSign(":")
	if p.draft.When.HasHour() && !colon || p.draft.When.Exact() && p.draft.Title != "" {
		return false
	}
	aboveBullets := l.bullet.isEmpty() && !next.bullet.isEmpty()
	return colon || p.draft.Title == "" && (l.bullet.isEmpty() || next.indent > l.indent) ||
		aboveBullets && !p.timed() || first && l.bullet.isEmpty() && (aboveBullets || !p.timed() || !p.find(r.rules.listWords, p.all()).isEmpty())
}

// goesOn says that a line is more of the request before it, such as a note.
func (p part) goesOn(l, item line) bool {
	if len(p.phrases) > 0 && p.phrases[0].from == 0 && p.phrases[0].kind() == tagNote {
		return true
	}
	below := l.indent > item.indent || l.bullet.isEmpty() != item.bullet.isEmpty()
	isRequest := p.draft.HasVerb && p.draft.Title != "" || p.timed() && (!l.bullet.isEmpty() || p.match(p.rules.noPart, 0).isEmpty())
	return !isRequest && (below || l.bullet.isEmpty())
}

// readHeading takes any time in a heading for that of the list, and drops words such as "my list".
func (r *parser) readHeading(s span, now time.Time) part {
	p := r.readPart(r.trimEnd(s, r.rules.closing), now)
	d := &p.draft
	month := p.find(r.rules.headingMonth, p.all())
	if p.heading = true; d.When.IsZero() {
		times := slices.DeleteFunc(slices.Clone(p.phrases), func(q phrase) bool { return q.kind() != tagTime || q.has(tagWeak) && q.from > 0 })
		if d.When = p.specOf(now, times...); d.When.IsZero() {
			d.When = p.specOf(now, month)
		}
	}
	const longestLabel = 4
	words := 0
	for _, piece := range p.titleSpans {
		words += piece.to - piece.from
	}
	isLabel := len(p.opened) > 0 || words <= longestLabel && !slices.ContainsFunc(p.titleSpans, func(s span) bool { return s == month.span })
	if !isLabel || slices.ContainsFunc(p.titleSpans, func(s span) bool { return !p.find(r.rules.listWords, s).isEmpty() }) {
		d.Title = ""
	}
	return p
}

// isList says that lines are requests of their own, and no commands or parts of one subject.
func isList(parts []part) bool {
	first := parts[0]
	if first.heading && first.draft.When.HasHour() || !first.draft.HasVerb && first.looksLikeCommand() {
		return false
	}
	requests, isWhole := 0, !first.heading && first.draft.HasVerb && first.draft.When.HasTime()
	for _, p := range parts {
		// Below a whole request, "Sunday papers" and "flight at 9:15" are more of its subject.
		timed := p.timed() && (!isWhole || p.draft.HasVerb || p.draft.When.HasTime() && (p.timeFirst() || p.subjectMatches(p.rules.partVerb)))
		if !p.heading && p.draft.Title != "" && (timed || first.heading && first.draft.ForTasks) {
			requests++
		}
	}
	return requests > 1
}

// looksLikeCommand says that by itself it would change a reminder that exists.
func (p part) looksLikeCommand() bool {
	command := p.match(p.rules.command, 0)
	return slices.ContainsFunc(edits, func(action intent.Action) bool { return command.has(grammar.Tag(action)) })
}

// linkLines gives each request what its heading and the line before it say for it.
func linkLines(lines []part, now time.Time) (parts []part) {
	top := intent.Draft{Request: intent.Request{Priority: intent.Medium, Target: intent.Talk}}
	heading, first := top, lines[0]
	for i, l := range lines {
		if l.heading {
			l.takeHeading(top)
			if heading, parts = l.draft, append(parts, l); i == 0 {
				if top = heading; !lines[1].heading { // "Monday:" does not hold for what is below "Later:"
					top.When, top.Title = when.Spec{}, ""
				}
			}
			continue
		}
		own := l.sentenceParts(now)
		if own == nil || l.ticked {
			own = []part{l}
		}
		if i > 0 && !lines[i-1].heading {
			before := parts[len(parts)-1]
			own[0].follow(before)
			own[0].follows = own[0].follows && (heading.When.Repeats() || !before.draft.When.Repeats())
		}
		for _, p := range own {
			if !first.heading && first.draft.HasVerb {
				p.takeVerb(first.draft)
			}
			if p.takeHeading(heading); !p.draft.HasVerb && p.looksLikeCommand() {
				p.draft.Leftover = p.words(p.all())
			}
			parts = append(parts, p)
		}
	}
	return parts
}
