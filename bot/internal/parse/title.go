package parse

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/token"
)

// title is what is left of the user's words, or nothing if those only point to
// something else: "this", "3".
func (o *request) title(ref *intent.Reference) string {
	var pieces []span
	for _, piece := range without(o.body, o.withBrackets(o.cuts)) {
		whole := piece
		if len(pieces) == 0 || slices.ContainsFunc(o.verbs, func(v phrase) bool { return v.from >= pieces[len(pieces)-1].to && v.to <= piece.from }) {
			piece = o.trimOpening(piece)
		}
		if o.opensSubject(whole) || o.opensSubject(o.trimStart(whole, o.rules.closing)) {
			o.opened = append(o.opened, piece.from)
		}
		if piece = o.trimClosing(piece); piece.isEmpty() || len(pieces) == 0 && piece.to < o.body.to && o.trimStart(piece, o.rules.little).isEmpty() {
			continue
		}
		if p := o.match(o.rules.pronoun, piece.from); p.to == piece.to {
			takePointer(ref, p)
			continue
		}
		pieces = append(pieces, piece)
	}
	if len(pieces) > 1 && len(o.verbs) > 0 && o.isPreamble(pieces[0], pieces[1]) {
		pieces = pieces[1:]
	}
	if len(pieces) > 0 {
		*ref = intent.Reference{}
	}
	o.titleSpans = pieces
	for _, v := range o.verbs {
		if f, ok := v.fact(tagSubject); ok && len(pieces) > 0 { // the "bố" of "nhắc bố" may not be the speaker
			return o.titleOf(slices.Concat([]span{{f.From, f.To}}, pieces))
		}
	}
	return o.titleOf(pieces)
}

func (o *request) opensSubject(piece span) bool {
	start := o.match(o.rules.subjectStart, piece.from)
	return !start.isEmpty() && start.to <= piece.to
}

// eventTitle is the event that a lead holds within it: "trước cuộc họp 10 phút".
func (o *request) eventTitle() string {
	for _, p := range o.phrases {
		if f, ok := p.fact(tagSubject); ok {
			return o.titleOf([]span{{f.From, f.To}})
		}
	}
	return ""
}

// isPreamble says that the first piece only leads up to the request: "bro", "I'd be
// glad if you would".
func (o *request) isPreamble(first, second span) bool {
	if o.match(o.rules.preamble, first.from).to < first.to {
		return false
	}
	// An unlisted word is a name only if it opens the message and the request comes next.
	return o.trimStart(first, o.rules.chatter).isEmpty() && first.to <= o.verbs[len(o.verbs)-1].from ||
		slices.ContainsFunc(o.verbs, func(v phrase) bool {
			return first.to <= v.from && v.to <= second.from && o.isBlank(span{first.to, v.from}) && !o.timeBefore(first)
		})
}

// timeBefore says that a time comes before the piece, which makes it what happens then.
func (o *request) timeBefore(piece span) bool {
	return slices.ContainsFunc(o.phrases, func(p phrase) bool { return p.kind() == tagTime && p.to <= piece.from })
}

// trimOpening takes "to" and its kin off the start, up to a word that a phrase has
// claimed for the subject: the "nho" of "nho rang" is not "remember".
func (o *request) trimOpening(s span) span {
	trimmed := o.trimStart(s, o.rules.opening)
	for _, p := range o.phrases {
		if p.kind() == tagPlain && p.from >= s.from && p.from < trimmed.from && !p.has(tagExecute) {
			trimmed.from = p.from
		}
	}
	return trimmed
}

// trimClosing takes politeness off the end, but nothing that a phrase has claimed
// for the subject: the "nha" of "ve nha" is a house.
func (o *request) trimClosing(s span) span {
	trimmed := o.trimEnd(s, o.rules.closing)
	for _, p := range o.phrases {
		if p.kind() == tagPlain && p.to > trimmed.to && p.to <= s.to && p.from < trimmed.to {
			trimmed.to = p.to
		}
	}
	return trimmed
}

// titleOf joins the pieces, with a comma where one stood between them.
func (r *parser) titleOf(pieces []span) string {
	var b strings.Builder
	for i, piece := range pieces {
		switch {
		case i == 0 || r.tokens[piece.from].Kind == token.Sign && r.tokens[piece.from].Glued:
		case r.parted(span{pieces[i-1].to, piece.from}):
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

// parted says that there is punctuation which is not part of a time, as in "5 p.m."
func (r *parser) parted(gap span) bool {
	var times []span
	for _, p := range r.phrases {
		if p.kind() == tagTime && p.from >= gap.from && p.to <= gap.to {
			times = append(times, p.span)
		}
	}
	return slices.ContainsFunc(without(gap, times), r.hasPunctuation)
}

// withBrackets widens the cuts by the brackets around them, as in "(low priority)", and by the
// one that closes what they open, as in "daily (8am, 8pm)".
func (r *parser) withBrackets(cuts []span) []span {
	for i, cut := range cuts {
		if words := r.words(cut); cut.to < len(r.tokens) && r.tokens[cut.to].IsSign(")") && strings.Count(words, "(") > strings.Count(words, ")") {
			cuts[i].to++
		} else if cut.from > 0 && cut.to < len(r.tokens) {
			if around := r.tokens[cut.from-1].Key + r.tokens[cut.to].Key; around == "()" || around == "[]" {
				cuts[i] = span{cut.from - 1, cut.to + 1}
			}
		}
	}
	return cuts
}

func tidy(s string) string {
	return norm.NFC.String(strings.TrimSpace(validUTF8(s)))
}

func validUTF8(s string) string {
	if utf8.ValidString(s) { // much quicker than a repair that finds nothing
		return s
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}
