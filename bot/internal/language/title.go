package language

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"tickler/bot/internal/language/token"
)

// title is what is left of the user's words, or nothing if those only point to
// something else: "this", "3".
func (o *outline) title(ref *Reference) string {
	var pieces []span
	for _, piece := range without(o.body, o.cuts) {
		if len(pieces) == 0 || slices.ContainsFunc(o.verbs, func(v phrase) bool { return v.from >= pieces[len(pieces)-1].to && v.to <= piece.from }) {
			piece = o.trimStart(piece, o.opening)
		}
		if piece = o.trimClosing(piece); piece.isEmpty() {
			continue
		}
		if p := o.match(o.pronoun, piece.from); p.to == piece.to {
			ref.take(p)
			continue
		}
		pieces = append(pieces, piece)
	}
	if len(pieces) > 0 {
		*ref = Reference{}
	}
	return o.titleOf(pieces)
}

// trimClosing takes politeness off the end, but nothing that a phrase has claimed
// for the subject: the "nha" of "ve nha" is a house.
func (o *outline) trimClosing(s span) span {
	trimmed := o.trimEnd(s, o.closing)
	for _, p := range o.phrases {
		if p.kind() == tagPlain && p.to > trimmed.to && p.to <= s.to && p.from < trimmed.to {
			trimmed.to = p.to
		}
	}
	return trimmed
}

// titleOf joins the pieces, with a comma where one stood between them.
func (r *reading) titleOf(pieces []span) string {
	var b strings.Builder
	for i, piece := range pieces {
		switch {
		case i == 0 || r.tokens[piece.from].Kind == token.Sign && r.tokens[piece.from].Glued:
		case r.paused(span{pieces[i-1].to, pieces[i-1].to + 1}) || r.paused(span{piece.from - 1, piece.from}) && r.tokens[piece.from-1].Key != ".":
			b.WriteString(", ")
		default:
			b.WriteByte(' ')
		}
		b.WriteString(r.words(piece))
	}
	title := b.String()
	if len(pieces) == 1 && pieces[0].to-pieces[0].from == 1 && r.tokens[pieces[0].from].Kind == token.Quote {
		title = token.Unquote(title)
	}
	title = tidy(title)
	if title == "" || r.tokens[pieces[0].from].Kind == token.Address {
		return title
	}
	first, size := utf8.DecodeRuneInString(title)
	return string(unicode.ToUpper(first)) + title[size:]
}

func tidy(s string) string {
	return norm.NFC.String(strings.TrimSpace(strings.ToValidUTF8(s, "\uFFFD")))
}
