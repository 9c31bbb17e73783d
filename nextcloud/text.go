package nextcloud

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// joiner is invisible, and ends a mention or a placeholder. Code spans do not.
	joiner      = "\u2060"
	hairSpace   = "\u200A"
	graveAccent = "\u02CB"
)

var (
	mentionable = regexp.MustCompile(`^[\w\-@.' ]+$`)
	link        = regexp.MustCompile(`\bhttps?://[\pL\pN][^\s\pZ<>{}\[\]|\\` + "`]*")
	// blockMarker ends at the character that makes a line a heading, quote, list, rule or task.
	blockMarker = regexp.MustCompile(`(?m)^[ \t]*(?:(#)#{0,5}(?:\s|$)|(>)|([-+*])(?:\s|$)|([-=]|:-)[-=: \t\r]*$|\d{1,9}([.)])(?:\s|$)|(\[)[ xX]\])`)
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
//
// It uses backslashes, which a notification shows. See EscapeInvisibly.
func Escape(text string) string {
	return escape(text, func(sign rune) string {
		if sign == ']' { // its [ is escaped
			return "]"
		}
		return `\` + string(sign)
	})
}

// EscapeInvisibly is Escape for a message that is also read in the bell and in
// push notifications, which show its source. The text looks as typed, but a
// copy of it may hold invisible characters, and look-alikes for backticks.
func EscapeInvisibly(text string) string {
	return escape(text, func(sign rune) string {
		switch sign {
		case '`': // no neighbour keeps it from starting a code span
			return graveAccent
		case '*', '~': // before any kind of space they start nothing
			return string(sign) + hairSpace
		}
		return joiner + string(sign) + joiner
	})
}

// escape has disarm rewrite each sign that could be Markdown.
func escape(text string, disarm func(sign rune) string) string {
	text = link.ReplaceAllStringFunc(text, encodeLink)
	inLink, marker := make([]bool, len(text)), make([]bool, len(text))
	for _, span := range link.FindAllStringIndex(text, -1) {
		for i := range len(strings.TrimRight(text[span[0]:span[1]], afterLink+"_~")) {
			inLink[span[0]+i] = true
		}
	}
	for _, groups := range blockMarker.FindAllStringSubmatchIndex(text, -1) {
		marker[max(groups[2], groups[4], groups[6], groups[8], groups[10], groups[12])] = true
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
			out.WriteString(disarm(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// afterLink are the signs that end a sentence or an emphasis, and not the link before them.
const afterLink = `.,:;!?'")*`

// encodeLink percent-encodes the signs at which Talk would cut a link short.
func encodeLink(match string) string {
	address := strings.TrimRight(match, afterLink)
	start := strings.TrimRight(address, "_~")
	end := address[len(start):]
	if strings.Count(start, "/") > 2 || strings.Contains(start, "?") { // past the host
		end = strings.NewReplacer("_", "%5F", "~", "%7E").Replace(end)
	}
	return strings.ReplaceAll(start, "*", "%2A") + end + match[len(address):]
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
		chars += "[]"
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
