package parse

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
)

// What a word counts for a language. Any word of its vocabulary counts 1.
const (
	sureWord     = 8 // in a command or a phrase
	unsureWord   = 3 // in a phrase that could be something else
	borrowedWord = 2 // in a phrase that another language has too
	nativeWord   = 3 // with a letter that only this language has
	// clearLead is how far ahead a language must be for the message to be clearly in it.
	clearLead = 3
)

// candidate is a language that a message may be in.
type candidate struct {
	*language
	// known counts the words that are in its vocabulary, or have its letters.
	known int
}

// scan finds the command and the phrases of a message, and scores them.
func (c candidate) scan(text string, tokens []token.Token) *parser {
	r := c.parserOf(text, tokens)
	r.command = r.matchCommand()
	r.phrases = r.scan(span{r.command.to, len(r.tokens)})
	r.score = c.known + r.understood()
	return r
}

// highestScore is what it would make of a message if its rules read every token, and found a name too.
func (c candidate) highestScore(tokens int) int { return c.known + tokens + sureWord*(c.known+1) }

// spelling says that the nth language has a word, and with which diacritics.
type spelling struct {
	language uint16
	marks    token.Marks
}

// vocabulary has the words of all languages, so that one look-up serves them all.
var vocabulary = sync.OnceValue(func() map[string][]spelling {
	all := map[string][]spelling{}
	for i, l := range languages() {
		for key, marks := range l.grammar.Words() {
			all[key] = append(all[key], spelling{uint16(i), marks})
		}
	}
	return all
})

// candidates returns every language, the one that knows the most words first.
func candidates(text string, tokens []token.Token) []candidate {
	all, spellings := make([]candidate, len(languages())), vocabulary()
	for i, l := range languages() {
		all[i].language = l
	}
	for at := range tokens {
		word := &tokens[at]
		if word.Kind == token.Word {
			for _, s := range spellings[word.Key] {
				if s.marks.Spell(word.Marks) {
					all[s.language].known++
				}
			}
		}
		if letters := tellingLetters(text, word); letters != "" {
			for i := range all {
				if strings.ContainsAny(letters, all[i].Letters) {
					all[i].known += nativeWord
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return b.known - a.known })
	return all
}

// parsersOf yields a parser for each of the candidates, which holds only for its turn of the loop.
func parsersOf(text string, tokens []token.Token) iter.Seq[*parser] {
	return func(yield func(*parser) bool) {
		for _, c := range candidates(text, tokens) {
			r := c.parserOf(text, tokens)
			more := yield(r)
			if r.matcher.Release(); !more {
				return
			}
		}
	}
}

// bestOf scans the message, and returns the parser that makes the most of it, or
// that of the user's language if it makes nearly as much.
func bestOf(text string, tokens []token.Token, own locale.Code) *parser {
	own = cmp.Or(own, locale.English)
	var best, usual *parser
	tried := make([]*parser, 0, 8)
	most, second, known := 0, 0, 0
	for _, c := range candidates(text, tokens) {
		if most-c.highestScore(len(tokens)) >= clearLead || best != nil && known > c.known && slices.ContainsFunc(best.phrases, phrase.asksOutright) {
			break
		}
		r := c.scan(text, tokens)
		tried = append(tried, r)
		if second = max(second, min(r.score, most)); best == nil || r.score > most {
			best, most, known = r, r.score, c.known
		}
		if r.Code == own {
			usual = r
		}
	}
	if usual != nil && usual != best && (usual.score == most || most-usual.score < clearLead && !usual.knowsLittle()) {
		best = usual
	} else {
		best.clear = most-second >= clearLead
	}
	for _, r := range tried {
		if r != best {
			r.matcher.Release()
		}
	}
	return best
}

// asksOutright says that it is a language's own "remind me", which settles the language.
func (p phrase) asksOutright() bool { return p.has(tagSpeaker) && !p.has(tagBorrowed) }

// understood is how much of the message the language's rules read.
func (r *parser) understood() int {
	score := r.weigh(r.command.span, sureWord)
	if slices.ContainsFunc(r.maybes, func(p phrase) bool { return p.has(tagMaybe) }) {
		score += sureWord // a name may be a word of another language: "remind Mai"
	}
	for _, p := range r.phrases {
		switch {
		case p.kind() == tagPlain || p.kind() == tagTopic:
		case p.has(tagBorrowed):
			score += r.weigh(p.span, borrowedWord)
		case p.has(tagWeak):
			score += r.weigh(p.span, unsureWord)
		default:
			score += r.weigh(p.span, sureWord)
		}
	}
	if r.command.isEmpty() && !slices.ContainsFunc(r.phrases, phrase.asksOutright) {
		for _, p := range r.cuesIn(r.all()) {
			if !slices.ContainsFunc(r.phrases, func(counted phrase) bool { return counted.from < p.to && p.from < counted.to }) {
				score += r.weigh(p.span, unsureWord)
			}
		}
	}
	return score
}

// isForeign says that nothing shows a message to be in the language: no request, no
// day or repeat in words, and few known words. Its digits would look like a time in any language.
func (r *parser) isForeign(d *intent.Draft) bool {
	twelveHour, _ := d.When.Notation()
	return !d.HasIntent && !d.ForTasks && !d.When.Repeats() && !twelveHour && r.knowsLittle()
}

func (r *parser) knowsLittle() bool {
	const shortWord = 2 // many languages have "o", "me" and "de"
	words, known, long := 0, 0, 0
	for at, word := range r.tokens {
		switch {
		case word.Kind != token.Word || r.matcher.InsideWord(at) || at > 0 && word.Glued && r.tokens[at-1].Kind == token.Digits: // the "h" of "9h"
		case strings.ContainsAny(tellingLetters(r.text, &word), r.Letters), r.knows(at) && slices.ContainsFunc(r.phrases, func(p phrase) bool { return p.from <= at && at < p.to && p.namesTimeInWords() }):
			return false
		case !r.match(r.rules.ownWord, at).isEmpty():
			return false
		case r.knows(at):
			if words, known = words+1, known+1; len(word.Key) > shortWord {
				long++
			}
		default:
			words++
		}
	}
	unknown := words - known
	return unknown > 1 && unknown > known || unknown > 2 && long == 0 || unknown > 3 && unknown == known
}

// namesTimeInWords says that it is a time with more than a clock or a date in digits.
func (p phrase) namesTimeInWords() bool {
	return p.kind() == tagTime && !p.has(tagWeak) && !p.has(tagUnread) && slices.ContainsFunc(p.facts[1:], func(f grammar.Fact) bool { return f.From == f.To || f.Tag == tagWeekday })
}

// tellingLetters are those of a token that may show its language, in the form of Settings.Letters. A name has none.
func tellingLetters(text string, word *token.Token) string {
	if word.Marks.Accented() && !word.Capital || word.Kind == token.Sign {
		return norm.NFC.String(strings.ToLower(text[word.Start:word.End]))
	}
	return ""
}

func (r *parser) knows(at int) bool { return r.tokens[at].Kind == token.Word && r.matcher.Knows(at) }

// weigh counts little for digits, signs, typos and unknown words, which show no language.
func (r *parser) weigh(s span, word int) (weight int) {
	for at := s.from; at < s.to; at++ {
		if weight++; r.knows(at) && !r.matcher.IsTypo(at) {
			weight += word
		}
	}
	return weight
}
