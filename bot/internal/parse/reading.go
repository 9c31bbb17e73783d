package parse

import (
	"slices"

	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
)

// span is the tokens from one position up to another.
type span struct{ from, to int }

func (s span) isEmpty() bool { return s.from >= s.to }

// phrase is a match of a rule.
type phrase struct {
	span
	facts []grammar.Fact
}

// kind is the first fact of a match of the rule Phrase.
func (p phrase) kind() grammar.Tag { return p.facts[0].Tag }

func (p phrase) has(tag grammar.Tag) bool { _, ok := p.fact(tag); return ok }

// asksOutright says that it is a language's own "remind me", which settles the language.
func (p phrase) asksOutright() bool { return p.has(tagSpeaker) && !p.has(tagBorrowed) }

func (p phrase) fact(tag grammar.Tag) (grammar.Fact, bool) {
	for _, f := range p.facts {
		if f.Tag == tag {
			return f, true
		}
	}
	return grammar.Fact{}, false
}

// reading is a message as one language sees it.
type reading struct {
	*tongue
	text    string
	tokens  []token.Token
	matcher *grammar.Matcher
	// known counts the words that are in the language's vocabulary, or look like its own.
	known int

	// order is the command that the message starts with, if any, and phrases are
	// those after it.
	order   phrase
	phrases []phrase
	// shown says that no other language reads the message as well.
	shown bool
}

// read reads a message in the language that makes the most of it.
func read(text string, preferred Code) *reading {
	tokens := token.Split(text)
	readings := make([]*reading, 0, 2)
	for _, t := range tongues() {
		readings = append(readings, t.reading(text, tokens))
	}
	slices.SortStableFunc(readings, func(a, b *reading) int { return b.known - a.known })
	var best *reading
	most := -1
	for _, r := range readings {
		if best != nil && best.known > r.known && slices.ContainsFunc(best.phrases, phrase.asksOutright) {
			break
		}
		r.order = r.match(r.commands, 0)
		r.phrases = r.scan(span{r.order.to, len(tokens)})
		switch score := r.score(); {
		case score > most:
			best, most = r, score
		case score == most:
			if r.code == preferred {
				best = r
			}
			best.shown = false
		}
	}
	return best
}

func (t *tongue) reading(text string, tokens []token.Token) *reading {
	r := &reading{tongue: t, text: text, tokens: tokens, matcher: t.Matcher(tokens), shown: true}
	for at, word := range tokens {
		if r.knows(at) {
			r.known++
		}
		if word.Marks.Accented() && !r.match(t.native, at).isEmpty() {
			r.known += 3
		}
	}
	return r
}

func (r *reading) match(rule grammar.Rule, at int) phrase {
	end, facts := r.matcher.Match(rule, at)
	return phrase{span{at, end}, facts}
}

// find returns the first match of a rule that starts in a span, or an empty one.
func (r *reading) find(rule grammar.Rule, in span) phrase {
	for at := in.from; at < in.to; at++ {
		if p := r.match(rule, at); !p.isEmpty() {
			return p
		}
	}
	return phrase{}
}

// scan finds the phrases, from left to right and each as long as it can be.
func (r *reading) scan(in span) []phrase {
	phrases := make([]phrase, 0, 4)
	// adjoins says that a time or the request ends here; expected, that a time comes next.
	adjoins, expected := true, false
	for at := in.from; at < in.to; {
		var p phrase
		if !r.matcher.InsideWord(at) {
			if p = r.match(r.phrase, at); p.isEmpty() && adjoins {
				p = r.match(r.beside, at)
			}
			if p.isEmpty() && expected {
				p = r.match(r.stray, at)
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

// score is how much of the message the language understands. Words that it merely
// knows only break a tie.
func (r *reading) score() int {
	const sure, unsure = 8, 3
	score := r.weigh(r.order.span, sure)
	for _, p := range r.phrases {
		switch {
		case p.kind() == tagPlain || p.kind() == tagTopic:
		case p.has(tagWeak) || p.has(tagBorrowed):
			score += r.weigh(p.span, unsure)
		default:
			score += r.weigh(p.span, sure)
		}
	}
	return score + r.known
}

func (r *reading) knows(at int) bool { return r.tokens[at].Kind == token.Word && r.matcher.Knows(at) }

// weigh counts little for digits, signs and unknown words, which show no language.
func (r *reading) weigh(s span, word int) (weight int) {
	for at := s.from; at < s.to; at++ {
		if weight++; r.knows(at) {
			weight += word
		}
	}
	return weight
}

func (r *reading) all() span { return span{0, len(r.tokens)} }

// words are the user's own, as typed.
func (r *reading) words(s span) string {
	if s.isEmpty() {
		return ""
	}
	return r.text[r.tokens[s.from].Start:r.tokens[s.to-1].End]
}

func (r *reading) captured(f grammar.Fact) string { return r.words(span{f.From, f.To}) }

// blank says that there is nothing but politeness and punctuation.
func (r *reading) blank(s span) bool { return r.trimEnd(s, r.closing).isEmpty() }

// paused says that there is punctuation.
func (r *reading) paused(s span) bool {
	return !s.isEmpty() && slices.ContainsFunc(r.tokens[s.from:s.to], func(t token.Token) bool { return t.IsSign(",.;!?\n") })
}

// trimStart takes the matches of a rule off the start of a span.
func (r *reading) trimStart(s span, rule grammar.Rule) span {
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
func (r *reading) trimEnd(s span, rule grammar.Rule) span {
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
	for _, cut := range append(cuts, span{whole.to, whole.to}) {
		if piece := (span{whole.from, min(cut.from, whole.to)}); !piece.isEmpty() {
			left = append(left, piece)
		}
		whole.from = max(whole.from, cut.to)
	}
	return left
}
