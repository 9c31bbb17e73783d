package token

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Marks is the set of diacritics on a word. Being a set, it makes "hủy" and
// "huỷ" the same word.
type Marks uint16

// Apostrophe counts as a diacritic: "whats" may be "what's", but "we'd" is not "wed".
const Apostrophe Marks = 1

const stroke Marks = 2

// accents each have a bit after stroke; any other accent shares the next one.
const accents = "\u0300\u0301\u0303\u0309\u0323\u0302\u0306\u031b"

// Accented says whether there is any mark but an apostrophe.
func (m Marks) Accented() bool { return m&^Apostrophe != 0 }

// Spell says that a word with these marks can be typed with the others, which add no accent.
func (m Marks) Spell(typed Marks) bool { return !(typed &^ m).Accented() }

// Fold returns s in lower case and without diacritics, and those it took off.
func Fold(s string) (string, Marks) {
	if isPlain(s) {
		return strings.ToLower(s), 0
	}
	var buffer [32]byte
	key, marks := buffer[:0], Marks(0)
	for _, r := range norm.NFKD.String(s) {
		switch r = unicode.ToLower(r); {
		case 'a' <= r && r <= 'z':
			key = append(key, byte(r))
		case r == 'đ' || r == 'ð':
			key, marks = append(key, 'd'), marks|stroke
		case r == 'ß':
			key = append(key, "ss"...)
		case isApostrophe(r):
			marks |= Apostrophe
		case unicode.Is(unicode.Mn, r):
			marks |= accent(r)
		case unicode.Is(unicode.Pd, r):
			key = append(key, '-')
		default:
			key = utf8.AppendRune(key, r)
		}
	}
	if len(key) == 0 && marks == Apostrophe {
		return "'", 0
	}
	return string(key), marks
}

// Respell returns a word in lower case, as it is typed on a keyboard that lacks its letters: "fuer" for "für".
func Respell(word string) string {
	if word = strings.ToLower(word); isPlain(word) {
		return word
	}
	return spelling().respeller.Replace(norm.NFC.String(word))
}

func isPlain(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf || s[i] == '\'' {
			return false
		}
	}
	return true
}

func accent(r rune) Marks {
	const width = len("\u0300")
	at := strings.IndexRune(accents, r)
	if at < 0 {
		at = len(accents)
	}
	return stroke << (1 + at/width)
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' }
