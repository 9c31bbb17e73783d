package intent

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tickler/bot/internal/parse/token"
)

// Name is words that pick a reminder or a task by its title.
type Name struct {
	// Text is as typed.
	Text  string
	Words []NameWord
	// Compounds says that a word names any that starts or ends with it, and the other way round.
	Compounds bool
	// Endings are those by which a word may differ from a title's: "plant", "plants".
	Endings []string
}

// NameWord is one token of a Name's Text.
type NameWord struct {
	token.Token
	Weight Weight
}

// Weight is how much a word says about which reminder is meant.
type Weight int

// The weights.
const (
	Joining  Weight = iota // "and", or a sign
	Little                 // "the", "one": a title need not have it
	Common                 // "take", "appointment": many titles could have it
	Specific               // any other word
)

// Matches says whether a title has all the words, in any case and with or without diacritics.
func (n Name) Matches(title string) bool {
	tokens, found := token.Split(title), false
	for _, w := range n.Words {
		if w.Weight > Little && n.indexIn(w, tokens, title) < 0 {
			return false
		}
		found = found || w.Weight > Little
	}
	return found
}

// SwappedIn returns a title with other words in the place of the name. It reports whether the title has the name word for word.
func (n Name) SwappedIn(title, words string) (string, bool) {
	tokens := token.Split(title)
	for at := 0; len(n.Words) > 0 && at+len(n.Words) <= len(tokens); at++ {
		part := tokens[at : at+len(n.Words)]
		if slices.EqualFunc(n.Words, part, func(w NameWord, t token.Token) bool { return n.sameWord(w.Token, t, n.Text, title) }) {
			if first, size := utf8.DecodeRuneInString(words); at == 0 {
				words = string(unicode.ToUpper(first)) + words[size:]
			}
			return title[:part[0].Start] + words + title[part[len(part)-1].End:], true
		}
	}
	return "", false
}

// Mention is how far some words are about a title.
type Mention struct {
	// Words counts the specific words that the title has.
	Words int
	// Unsure says that one of them stands beside a specific word that the title
	// lacks: "gym membership". Rival says that the title has another there: "piano
	// lesson" and "swimming lesson".
	Unsure, Rival bool
	// Lacks says that the title lacks a specific word, wherever that stands.
	Lacks bool
}

// Mentions holds words against a title that need not have them all.
func (n Name) Mentions(title string) (m Mention) {
	tokens := token.Split(title)
	for i, w := range n.Words {
		at := n.indexIn(w, tokens, title)
		if m.Lacks = m.Lacks || w.Weight == Specific && at < 0; w.Weight != Specific || at < 0 {
			continue
		}
		m.Words++
		for _, side := range []int{-1, 1} {
			if j := i + side; j >= 0 && j < len(n.Words) && n.Words[j].Weight == Specific && n.indexIn(n.Words[j], tokens, title) < 0 {
				m.Unsure, m.Rival = true, m.Rival || at+side >= 0 && at+side < len(tokens)
			}
		}
	}
	return m
}

// HasSpecific says that it names something of its own.
func (n Name) HasSpecific() bool {
	return slices.ContainsFunc(n.Words, func(w NameWord) bool { return w.Weight == Specific })
}

// Parts splits "the water one and the payroll one".
func (n Name) Parts() (parts []Name) {
	part := Name{Text: n.Text, Compounds: n.Compounds, Endings: n.Endings}
	for _, w := range append(slices.Clone(n.Words), NameWord{Weight: Joining}) {
		if w.Weight > Little {
			part.Words = append(part.Words, w)
		} else if w.Weight == Joining && part.Words != nil {
			parts, part.Words = append(parts, part), nil
		}
	}
	return parts
}

// indexIn finds a word among a title's tokens. Either may be written as two: "standup", "stand-up".
func (n Name) indexIn(w NameWord, tokens []token.Token, title string) int {
	own := make([]token.Token, len(n.Words))
	for i, word := range n.Words {
		own[i] = word.Token
	}
	at := slices.IndexFunc(own, func(t token.Token) bool { return t.Start == w.Start })
	for i, t := range tokens {
		if n.sameWord(w.Token, t, n.Text, title) || n.isCompound(w.Key, tokens[i:]) || n.isCompound(t.Key, own[at:]) || n.Compounds && n.isPartOf(w.Key, t.Key) {
			return i
		}
	}
	return -1
}

// isCompound says that a word is the first two of some tokens, with or without a hyphen between them.
func (n Name) isCompound(key string, tokens []token.Token) bool {
	second := 1
	if len(tokens) > 2 && tokens[1].IsSign("-") {
		second++
	}
	return len(tokens) > second && tokens[0].Key != "" && tokens[second].Kind == token.Word && n.sameStem(key, tokens[0].Key+tokens[second].Key)
}

// isPartOf says that one word is the first or the last noun of the other: "Zahnarzt" of "Zahnarzttermin".
func (n Name) isPartOf(short, long string) bool {
	const shortestNoun = 4
	if len(short) > len(long) {
		short, long = long, short
	}
	for at := shortestNoun; len(short) >= shortestNoun && at <= len(long)-shortestNoun; at++ {
		if long[:at] == short || n.sameStem(long[at:], short) {
			return true
		}
	}
	return false
}

// sameWord also takes "plant" for "plants", and "calling" for "call".
func (n Name) sameWord(a, b token.Token, textA, textB string) bool {
	if a.Kind > token.Sign || b.Kind > token.Sign {
		return textA[a.Start:a.End] == textB[b.Start:b.End]
	}
	if a.Marks.Accented() && b.Marks.Accented() && a.Marks != b.Marks {
		return false
	}
	if a.Marks != b.Marks && n.sameStem(respelt(a, textA), respelt(b, textB)) {
		return true
	}
	return a.Key == b.Key || a.Kind == token.Word && n.sameStem(a.Key, b.Key)
}

func respelt(t token.Token, text string) string {
	key, _ := token.Fold(token.Respell(text[t.Start:t.End]))
	return key
}

func (n Name) sameStem(short, long string) bool {
	if len(short) > len(long) {
		short, long = long, short
	}
	ending, isStem := strings.CutPrefix(long, short)
	return short == long || isStem && len(short) > 2 && slices.Contains(n.Endings, ending)
}
