package intent

import (
	"slices"
	"strings"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/parse/token"
)

// Name is words that pick a reminder or a task by its title.
type Name struct {
	// Text is as typed.
	Text  string
	Words []NameWord
}

// NameWord is one token of a Name's Text.
type NameWord struct {
	token.Token
	// Little says that a title need not have it: "the", "one".
	Little bool
}

// Matches says whether a title has all the words, in any case and with or without diacritics.
func (n Name) Matches(title string) bool {
	tokens, found := token.Split(title), false
	for _, w := range n.Words {
		has := slices.ContainsFunc(tokens, func(t token.Token) bool { return sameWord(w.Token, t, n.Text, title) }) || hasPair(tokens, w.Key)
		if !has && !w.Little {
			return false
		}
		found = found || !w.Little
	}
	return found
}

// hasPair says that two words in a row make this one: "pickup".
func hasPair(tokens []token.Token, key string) bool {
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
	ending, isStem := strings.CutPrefix(long, short)
	return short == long || isStem && a.Kind == token.Word && len(short) > 2 &&
		slices.ContainsFunc(locale.All(), func(l *locale.Language) bool { return slices.Contains(l.Endings, ending) })
}
