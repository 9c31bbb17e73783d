package parse

import (
	"slices"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
)

// span is the tokens from one position up to another.
type span struct{ from, to int }

func (s span) isEmpty() bool { return s.from >= s.to }

// phrase is a match of a rule.
type phrase struct {
	span
	rule  grammar.Rule
	facts []grammar.Fact
}

// kind is the first fact of a match of the rule Phrase.
func (p phrase) kind() grammar.Tag { return p.facts[0].Tag }

func (p phrase) has(tag grammar.Tag) bool { return indexOf(tag, p.facts) >= 0 }

func (p phrase) fact(tag grammar.Tag) (grammar.Fact, bool) {
	if i := indexOf(tag, p.facts); i >= 0 {
		return p.facts[i], true
	}
	return grammar.Fact{}, false
}

func indexOf(tag grammar.Tag, facts []grammar.Fact) int {
	for i := range facts {
		if facts[i].Tag == tag {
			return i
		}
	}
	return -1
}

// parser is a message as one language sees it.
type parser struct {
	*language
	text    string
	tokens  []token.Token
	matcher *grammar.Matcher
	// score is how much the language makes of the message.
	score int
	// clear says that no other language reads the message nearly as well.
	clear bool
	// quoted says that the message replies to someone's, which it may then be about.
	quoted bool
	// usersLanguage is the one that the user has saved, which need not be the message's.
	usersLanguage locale.Code

	// command is the one that the message starts with, if any, and phrases are those after it.
	command phrase
	phrases []phrase
	// maybes are the phrases with words that may be names.
	maybes []phrase
	// marks say what became of the words. They are kept only if it explains.
	explains bool
	marks    []marked

	// parts are its several requests, with their headings. isPart says that it is one of a message's.
	parts  []part
	isPart bool
}

func (l *language) parser(text string) *parser {
	tokens, _ := l.withElisions(text, token.Split(text))
	return l.parserOf(text, tokens)
}

func (l *language) parserOf(text string, tokens []token.Token) *parser {
	return &parser{language: l, text: text, tokens: tokens, matcher: l.grammar.Matcher(tokens)}
}

func (r *parser) match(rule grammar.Rule, at int) phrase {
	end, facts := r.matcher.Match(rule, at)
	return phrase{span{at, end}, rule, facts}
}

// find returns the first match of a rule that starts in a span, or an empty one.
func (r *parser) find(rule grammar.Rule, in span) phrase {
	for at := in.from; at < in.to; at++ {
		if end, facts := r.matcher.Match(rule, at); end > at && !r.matcher.InsideWord(at) {
			return phrase{span{at, end}, rule, facts}
		}
	}
	return phrase{}
}

// findAll returns the matches of a rule that start in a span, from left to right.
func (r *parser) findAll(rule grammar.Rule, in span) (all []phrase) {
	for p := r.find(rule, in); !p.isEmpty(); p = r.find(rule, span{p.to, in.to}) {
		all = append(all, p)
	}
	return all
}

// scan finds the phrases, from left to right and each as long as it can be.
func (r *parser) scan(in span) []phrase {
	phrases := make([]phrase, 0, 4)
	// adjoins says that a time or the request ends here; expected, that a time comes next.
	adjoins, expected := true, false
	for at := in.from; at < in.to; {
		var p phrase
		if !r.matcher.InsideWord(at) {
			if p = r.match(r.rules.phrase, at); p.isEmpty() && adjoins {
				p = r.match(r.rules.beside, at)
			} else if p.has(tagSeries) && !slices.ContainsFunc(phrases, phrase.repeats) { // "I'm off on Friday" bounds nothing
				p.to, p.facts = r.matcher.MatchIf(p.rule, at, func(_ int, facts []grammar.Fact) bool { return !phrase{facts: facts}.has(tagSeries) })
			}
			if p.isEmpty() && expected {
				p = r.match(r.rules.stray, at)
			}
		}
		if p.isEmpty() || p.to > in.to {
			at, adjoins, expected = at+1, false, false
			continue
		}
		phrases = append(phrases, p)
		adjoins = p.kind() == tagRequest || p.kind() == tagTime
		at, expected = p.to, p.kind() == tagRequest && !p.has(tagTask) || p.kind() == tagTime && (expected || p.from == 0)
	}
	return phrases
}

func (r *parser) all() span { return span{0, len(r.tokens)} }

// words are the user's own, as typed.
func (r *parser) words(s span) string {
	if s.isEmpty() {
		return ""
	}
	return r.text[r.tokens[s.from].Start:r.tokens[s.to-1].End]
}

func (r *parser) captured(f grammar.Fact) string { return r.words(span{f.From, f.To}) }

// isBlank says that there is nothing but politeness and punctuation.
func (r *parser) isBlank(s span) bool { return r.trimEnd(s, r.rules.closing).isEmpty() }

// hasPunctuation says that there is punctuation.
func (r *parser) hasPunctuation(s span) bool {
	return !s.isEmpty() && slices.ContainsFunc(r.tokens[s.from:s.to], func(t token.Token) bool { return t.IsSign(",.;!?\n") })
}

// trimStart takes the matches of a rule off the start of a span.
func (r *parser) trimStart(s span, rule grammar.Rule) span {
	for !s.isEmpty() {
		p := r.match(rule, s.from)
		if p.isEmpty() || p.to > s.to && s.to < len(r.tokens) && p.to-p.from > 1 && s.to-s.from > 1 {
			break
		}
		s.from = min(p.to, s.to)
	}
	return s
}

// trimEnd takes the matches of a rule off the end of a span.
func (r *parser) trimEnd(s span, rule grammar.Rule) span {
	const longest = 4
	for at := max(s.from, s.to-longest); at < s.to; at++ {
		if !r.matcher.InsideWord(at) && r.match(rule, at).to >= s.to {
			s.to = at
			at = max(s.from, s.to-longest) - 1
		}
	}
	return s
}

// without cuts spans out of a span, and returns what is left.
func without(whole span, cuts []span) (left []span) {
	slices.SortFunc(cuts, func(a, b span) int { return a.from - b.from })
	for _, cut := range cuts {
		if piece := (span{whole.from, min(cut.from, whole.to)}); !piece.isEmpty() {
			left = append(left, piece)
		}
		whole.from = max(whole.from, cut.to)
	}
	if !whole.isEmpty() {
		left = append(left, whole)
	}
	return left
}
