package nextcloud

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// joiner is invisible, and ends a mention or a placeholder. Code spans do not.
const joiner = "\u2060"

var (
	mentionable = regexp.MustCompile(`^[\w\-@.' ]+$`)
	link        = regexp.MustCompile(`\bhttps?://[^\s<>{}\[\]|*\\` + "`" + `]*[^\s<>{}\[\]|*\\_~` + "`]")
	// blockMarker ends at the character that makes a line a heading, quote, list or rule.
	blockMarker = regexp.MustCompile(`(?m)^[ \t]*(?:(#)#{0,5}(?:\s|$)|(>)|([-+*])(?:\s|$)|([-=])[-= \t\r]*$|\d{1,9}([.)])(?:\s|$))`)
	entity      = regexp.MustCompile(`^&#?\w+;`)
	// braced is what the server takes for a placeholder. It drops the notification of a message with an unknown one.
	braced = regexp.MustCompile(`^\{[A-Za-z][\w.-]+\}`)
)

// Mention returns the text that notifies a user, if it follows a space or
// starts the message. An id that Talk cannot mention comes back as plain text.
func Mention(user UserID) string {
	if !mentionable.MatchString(string(user)) || user == "all" {
		return Escape("@" + string(user))
	}
	return `@"` + string(user) + `"`
}

// Escape makes text safe to put in a chat message: it mentions nobody, and its
// Markdown and placeholders show as typed. Links, email addresses and
// punctuation that means nothing where it stands are left alone.
func Escape(text string) string {
	inLink, marker := make([]bool, len(text)), make([]bool, len(text))
	for _, span := range link.FindAllStringIndex(text, -1) {
		for i := span[0]; i < span[1]; i++ {
			inLink[i] = true
		}
	}
	for _, groups := range blockMarker.FindAllStringSubmatchIndex(text, -1) {
		marker[max(groups[2], groups[4], groups[6], groups[8], groups[10])] = true
	}
	paired := pairedMarkup(text)

	var out strings.Builder
	for i, r := range text {
		switch mention := r == '@' && startsMention(text[:i], text[i+1:]); {
		case mention && inLink[i]:
			out.WriteString("%40")
		case mention, r == '{' && braced.MatchString(text[i:]):
			out.WriteString(string(r) + joiner)
		case !inLink[i] && (marker[i] || strings.ContainsRune(paired, r) || isInlineMarkup(text, i)):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// startsMention reports whether an @ between the two texts could start a mention.
func startsMention(before, after string) bool {
	return (before == "" || strings.ContainsAny(before[len(before)-1:], " \t\n\v\f\r-.'@")) &&
		!strings.HasPrefix(after, " ")
}

// pairedMarkup lists the characters that are markup only together with
// something else, which the text has.
func pairedMarkup(text string) string {
	var chars string
	if strings.Count(text, "~") > 1 {
		chars += "~"
	}
	if strings.Contains(text, "](") || strings.Contains(text, "]:") {
		chars += "["
	}
	if strings.ContainsAny(text, "\r\n") {
		chars += "|"
	}
	return chars
}

// isInlineMarkup judges the character at i by its neighbours. The ends of the
// text count as unknown ones.
func isInlineMarkup(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, size := utf8.DecodeRuneInString(text[i+1:])
	spaced := before == ' ' && after == ' '
	switch text[i] {
	case '`':
		return true
	case '*':
		return !spaced
	case '_':
		return !spaced && (!isWordRune(before) || !isWordRune(after))
	case '\\':
		return size == 0 || after != ' ' && !isWordRune(after)
	case '<':
		return unicode.IsLetter(after) || strings.ContainsRune("/!?", after)
	case '&':
		return entity.MatchString(text[i:])
	}
	return false
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
