package parse

import (
	"slices"

	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
)

// Matches says whether the words of a Reference name this title: in any case, with
// or without diacritics, and little words aside.
func Matches(words, title string) bool {
	have, wanted := token.Split(title), token.Split(words)
	var matchers []*grammar.Matcher
	for _, t := range tongues() {
		matchers = append(matchers, t.Matcher(wanted))
	}
	found := false
	for at, w := range wanted {
		if w.Kind == token.Sign {
			continue
		}
		if slices.ContainsFunc(have, func(t token.Token) bool { return sameWord(w, t, words, title) }) || joined(have, w.Key) {
			found = found || !isLittle(matchers, at)
			continue
		}
		if !isLittle(matchers, at) {
			return false
		}
	}
	return found
}

func isLittle(matchers []*grammar.Matcher, at int) bool {
	for i, t := range tongues() {
		if end, _ := matchers[i].Match(t.little, at); end > at {
			return true
		}
	}
	return false
}

// joined says that two words in a row make this one: "pickup".
func joined(tokens []token.Token, key string) bool {
	for i := 1; i < len(tokens); i++ {
		if key != "" && tokens[i-1].Key+tokens[i].Key == key {
			return true
		}
	}
	return false
}

// sameWord also takes "plant" for "plants", and "calling" for "call".
func sameWord(a, b token.Token, textA, textB string) bool {
	if a.Kind > token.Sign || b.Kind > token.Sign {
		return textA[a.Start:a.End] == textB[b.Start:b.End]
	}
	if a.Marks.Accented() && b.Marks.Accented() && a.Marks != b.Marks {
		return false
	}
	short, long := a.Key, b.Key
	if len(short) > len(long) {
		short, long = long, short
	}
	return short == long || a.Kind == token.Word && len(short) > 2 && long[:len(short)] == short &&
		slices.Contains([]string{"s", "es", "ing", "ed"}, long[len(short):])
}
