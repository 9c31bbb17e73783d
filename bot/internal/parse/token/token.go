// Package token cuts a message into words, numbers and signs. Each token keeps
// its place, so that whatever is not understood can be handed back as typed.
package token

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"tickler/bot/internal/locale"
)

// Kind is the sort of a token.
type Kind uint8

// The kinds.
const (
	Word    Kind = iota
	Digits       // "2h30" is digits, a word and digits
	Sign         // one mark of punctuation, an emoji or a line break
	Mention      // @bob, @"mai tran"
	Quote        // words in quotation marks, which are never read
	Address      // a link or an email address
)

// Token is a piece of a message.
type Token struct {
	// Start and End are byte offsets in the message.
	Start, End int
	// Key is the text in lower case, and Marks what was taken off its letters.
	Key   string
	Marks Marks
	Kind  Kind
	// Glued says that no space comes before it.
	Glued bool
	// Capital says that it is written like a name: "Mai", but not "mai" or "MAI".
	Capital bool
	// ID is that of a Mention which the chat has resolved.
	ID string
}

// Alphanumeric says whether the token is a word or a number.
func (t Token) Alphanumeric() bool { return t.Kind == Word || t.Kind == Digits }

// IsSign says whether the token is one of these signs.
func (t Token) IsSign(signs string) bool { return t.Kind == Sign && strings.ContainsAny(t.Key, signs) }

// Resolved is a mention that the chat has resolved. Its bytes of the text are
// an @ and a display name, which is never read. It is stored.
type Resolved struct {
	Start int `json:"start"`
	End   int `json:"end"`
	// ID is a user's, "all", or a kind and an id: "group/staff".
	ID string `json:"id"`
}

// mask overwrites the names in mentions, so that none can end a quote or pass for an address.
func mask(text string, mentions []Resolved) string {
	if len(mentions) == 0 {
		return text
	}
	masked := []byte(text)
	for _, m := range mentions {
		copy(masked[m.Start:], strings.Repeat("#", m.End-m.Start))
	}
	return string(masked)
}

// Split cuts text into tokens, in time linear in its length. The mentions are in order.
func Split(text string, mentions ...Resolved) []Token {
	text = mask(text, mentions)
	tokens := make([]Token, 0, len(text)/5+4)
	glued := false
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r != '\n' && isBlank(r) {
			at, glued = at+size, false
			continue
		}
		inWord := glued && tokens[len(tokens)-1].Alphanumeric()
		tokens = append(tokens, Token{})
		t := &tokens[len(tokens)-1]
		t.Start, t.Glued = at, glued
		t.Kind, size = next(text[at:], inWord, glued)
		for ; len(mentions) > 0 && mentions[0].Start <= at; mentions = mentions[1:] {
			if m := mentions[0]; m.Start == at {
				t.Kind, t.ID, size = Mention, m.ID, m.End-at
			}
		}
		t.End = at + size
		t.Capital = unicode.IsUpper(r) && strings.ContainsFunc(text[at:t.End], unicode.IsLower)
		if t.Kind <= Sign {
			t.Key, t.Marks = Fold(text[at:t.End])
		}
		last, _ := utf8.DecodeLastRuneInString(text[:t.End])
		at, glued = t.End, t.Kind != Word || !isApostrophe(last) // after an elision, a new word begins
	}
	if capitalised(text, tokens) {
		for i := range tokens {
			tokens[i].Capital = false
		}
	}
	return tokens
}

// capitalised says that Every Word Of A Sentence Has A Capital, which then marks no name.
func capitalised(text string, tokens []Token) bool {
	const shortest = 5
	words := 0
	for _, t := range tokens {
		if t.Kind != Word || t.Glued {
			continue
		}
		if first, _ := utf8.DecodeRuneInString(text[t.Start:]); unicode.IsLower(first) {
			return false
		}
		words++
	}
	return words >= shortest
}

// next measures the token that s starts with.
func next(s string, inWord, glued bool) (Kind, int) {
	r, size := utf8.DecodeRuneInString(s)
	if !glued {
		if n := address(s); n > 0 {
			return Address, n
		}
	}
	switch {
	case isDigit(r):
		return Digits, span(s, isDigit)
	case unicode.IsLetter(r):
		return Word, word(s)
	case inWord:
	case r == '@':
		if n := mention(s[1:]); n > 0 {
			return Mention, 1 + n
		}
	default:
		if n := quote(s); n > 0 {
			return Quote, n
		}
	}
	return Sign, size
}

// isBlank also takes what is invisible, such as a zero-width space.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isLetter(r rune) bool {
	return 'a' <= r && r <= 'z' || unicode.IsLetter(r) || r >= 0x300 && unicode.IsMark(r)
}

// span is the length of the prefix of s whose runes all pass ok.
func span(s string, ok func(rune) bool) int {
	for at, r := range s {
		if !ok(r) {
			return at
		}
	}
	return len(s)
}

// word keeps an inner apostrophe, so that "May's" is not "May". An elision ends with its own.
func word(s string) int {
	n := span(s, isLetter)
	if r, size := utf8.DecodeRuneInString(s[n:]); isApostrophe(r) {
		if spelling().elisions[strings.ToLower(s[:n])] {
			return n + size
		}
		if more := span(s[n+size:], isLetter); more > 0 {
			return n + size + more
		}
	}
	return n
}

func address(s string) int {
	if !startsDotted(s) {
		return 0
	}
	chunk := s[:span(s, func(r rune) bool { return !isBlank(r) })]
	user, host, _ := strings.Cut(chunk, "@")
	isMail := user != "" && host != "" && !isDigit(rune(host[0])) && strings.Contains(host, ".")
	if isMail || strings.Contains(chunk, "://") || strings.HasPrefix(chunk, "www.") {
		return len(strings.TrimRight(chunk, ".,;!?"))
	}
	return 0
}

// startsDotted says that a dot or a colon comes soon, and before any space.
func startsDotted(s string) bool {
	const farthest = 80
	for i := 0; i < min(len(s), farthest) && s[i] != ' '; i++ {
		if s[i] == '.' || s[i] == ':' {
			return true
		}
	}
	return false
}

// mention measures the id after an @. In "@5pm" the sign means "at".
func mention(s string) int {
	if r, _ := utf8.DecodeRuneInString(s); !unicode.IsLetter(r) {
		return quote(s)
	}
	n := span(s, func(r rune) bool { return isLetter(r) || isDigit(r) || strings.ContainsRune("._-", r) })
	return len(strings.TrimRight(s[:n], "."))
}

// longestQuote bounds the search for a closing mark, which keeps Split linear.
const longestQuote = 600

func quote(s string) int {
	opening, size := utf8.DecodeRuneInString(s)
	closing, ok := spelling().closingMarks[opening]
	if !ok {
		return 0
	}
	inside := s[size:min(len(s), longestQuote)]
	for at, r := range inside {
		end := at + utf8.RuneLen(r)
		if strings.ContainsRune(closing, r) && (!isApostrophe(r) || span(inside[end:], isLetter)+span(inside[end:], isDigit) == 0) { // not that of "Ann's"
			return size + end
		}
	}
	return 0
}

// Unquote takes the marks off the text of a Quote.
func Unquote(s string) string {
	if quote(s) != len(s) || s == "" {
		return strings.Trim(s, spelling().marks)
	}
	_, first := utf8.DecodeRuneInString(s)
	_, last := utf8.DecodeLastRuneInString(s)
	return s[first : len(s)-last]
}

// conventions are those of all languages together, since people mix them.
type conventions struct {
	marks        string
	closingMarks map[rune]string
	elisions     map[string]bool
	respeller    *strings.Replacer
}

var spelling = sync.OnceValue(func() conventions {
	c := conventions{closingMarks: map[rune]string{}, elisions: map[string]bool{}}
	var spellings []string
	for _, l := range locale.All() {
		for letter, typed := range l.Spellings {
			spellings = append(spellings, letter, typed)
		}
		for _, marks := range l.Quotes {
			opening, size := utf8.DecodeRuneInString(marks)
			c.marks, c.closingMarks[opening] = c.marks+marks, c.closingMarks[opening]+marks[size:]
		}
		for _, word := range l.Elisions {
			c.elisions[word] = true
		}
	}
	c.respeller = strings.NewReplacer(spellings...)
	return c
})
