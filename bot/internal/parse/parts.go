package parse

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
	"tickler/bot/internal/when"
)

// A message may hold several requests, in a sentence (sentence.go) or in a list
// (list.go). Each part is read as a message of its own. This file gives it what it
// leaves unsaid, but for the time of the part before: package intent adds that.

// part is a stretch of a message, read as a request.
type part struct {
	*request
	draft intent.Draft
	// heading says that it is no request, and holds for those below it.
	heading bool
	// follows and ticked are those of an intent.Part.
	follows, ticked bool
}

// readPart reads a span as if it were the whole message.
func (r *parser) readPart(s span, now time.Time) part {
	own := r.partParser(s)
	if whom := own.match(own.rules.partFor, 0); !whom.isEmpty() {
		whom.facts = slices.Insert(whom.facts, 0, grammar.Fact{Tag: tagRequest})
		own.phrases = append([]phrase{whom}, own.scan(span{whom.to, len(own.tokens)})...)
	} else {
		own.phrases = own.scan(own.all())
	}
	p := part{request: own.newRequest()}
	p.read(&p.draft, now)
	return p
}

func (r *parser) partParser(s span) *parser {
	var tokens []token.Token
	for at := s.from; at < s.to; at++ {
		if at+1 < s.to && r.tokens[at].IsSign("*") && r.tokens[at+1].IsSign("*") {
			at++ // Markdown's bold
		} else {
			tokens = append(tokens, r.tokens[at])
		}
	}
	if len(tokens) > 0 {
		tokens[0].Glued = false
	}
	own := r.parserOf(r.text, tokens)
	own.isPart, own.explains = true, r.explains
	return own
}

// expectsTime is besideRequest, but a part may also start with its time: "sat market
// at 10", "7 to lock up". "Night cream" and "5 minutes of yoga" do not.
func (o *request) expectsTime(s span) (before, after bool) {
	if before, after = o.besideRequest(s); !before && o.isPart && s.from == 0 && !o.phrases[0].has(tagLength) {
		before = standsAlone(o.phrases) || !o.match(o.rules.partVerb, s.to).isEmpty() || s.to < len(o.tokens) && o.tokens[s.to].IsSign(":")
	}
	return before, after
}

// timed says that it names a time, understood or not, and not only "the 3pm meeting".
func (p part) timed() bool {
	describes := len(p.timeSpans) > 0 && p.match(p.rules.phrase, p.timeSpans[0].from).has(tagInner)
	return !p.draft.When.IsZero() && !describes
}

// timeFirst says that its time comes before its subject.
func (p part) timeFirst() bool {
	return len(p.timeSpans) > 0 && (len(p.titleSpans) == 0 || p.timeSpans[0].to <= p.titleSpans[0].from)
}

// subjectMatches tries a rule on the first word of its subject.
func (p part) subjectMatches(rule grammar.Rule) bool {
	return len(p.titleSpans) > 0 && !p.match(rule, p.titleSpans[0].from).isEmpty()
}

// addParts gives a message its parts, if it has several.
func (r *parser) addParts(m *intent.Message) {
	r.parts = r.listParts(m.At)
	isList := r.parts != nil
	if !isList && m.Draft.Action == "" && m.Draft.Start == nil && !m.Draft.Foreign {
		r.parts = r.sentenceParts(m.At)
	}
	if r.parts == nil {
		return
	}
	whole := m.Draft
	for _, p := range r.parts {
		if d := p.draft; !p.heading {
			d.HasIntent, d.Language, d.Fields = true, whole.Language, whole.Fields
			d.TwelveHour, d.TwentyFourHour = d.When.Notation()
			m.Parts = append(m.Parts, intent.Part{Text: p.words(p.trimEnd(p.all(), p.rules.closing)), Draft: d, Follows: p.follows, Ticked: p.ticked})
		}
	}
	if m.Draft = m.Parts[0].Draft; len(m.Parts) > intent.MaxParts {
		m.Draft, m.Parts = refusal(when.TooMany), nil
		m.Draft.Language = whole.Language
	}
	if m.Draft.HasIntent = whole.HasIntent || isList; isList || m.FollowUp.Draft.Adds {
		m.FollowUp = intent.FollowUp{}
	}
}

// follow ties a part to the one before it.
func (p *part) follow(before part) {
	own, earlier := p.draft.When, before.draft.When
	p.follows = p.timed() && !own.HasDay() && !own.Repeats() && !earlier.IsZero() || own.Lags()
	p.draft.When = own.InPeriodOf(earlier)
}

// takeVerb gives a part that does not ask by itself the addressees and the way of one that does.
func (p *part) takeVerb(from intent.Draft) {
	d := &p.draft
	if len(p.verbs) == 0 || p.verbs[0].has(tagIntent) {
		if d.ForTasks = d.ForTasks || from.ForTasks; !d.For.HasOthers() {
			d.For = from.For
		}
	}
	if !d.HasVerb && d.Target == intent.Talk {
		d.Target = from.Target
	}
	if d.HasVerb = d.HasVerb || from.HasVerb; d.HasVerb {
		d.Mode = intent.ModeNotify
	}
}

// takeHeading gives a part all that its heading says.
func (p *part) takeHeading(heading intent.Draft) {
	p.takeVerb(heading)
	d := &p.draft
	d.When, d.Nag = d.When.Under(heading.When), cmp.Or(d.Nag, heading.Nag)
	d.Note, d.Leftover = cmp.Or(d.Note, heading.Note), cmp.Or(d.Leftover, heading.Leftover)
	if d.Priority == intent.Medium {
		d.Priority = heading.Priority
	}
	if heading.Title != "" {
		d.Title = strings.TrimSuffix(heading.Title+": "+d.Title, ": ")
	}
}
