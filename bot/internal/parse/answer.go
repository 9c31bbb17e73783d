package parse

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/when"
)

// answer reads the message as the answer to each kind of question.
func (r *parser) answer(d intent.Draft, now time.Time) intent.Answer {
	a := intent.Answer{Name: r.nameOf(r.text), Title: (&request{parser: r, body: r.all()}).title(&intent.Reference{})}
	a.Aside = r.asideIn(d)
	reply := r.match(r.rules.answer, 0)
	if number, ok := reply.fact(tagNumber); ok {
		a.Option = number.Value
	}
	a.Detail, a.Region = r.specOf(now, reply), r.regionAnswer()
	for other := range parsersOf(r.text, r.tokens) {
		if region := other.regionAnswer(); when.WithHolidays(region).Holidays() != "" && when.WithHolidays(a.Region).Holidays() == "" {
			a.Region = region
		}
		if p := other.match(other.rules.answer, 0); p.has(tagLunar) || p.has(tagGregorian) {
			a.Calendar = other.specOf(now, p)
		}
	}
	rest := r.trimEnd(r.trimStart(r.all(), r.rules.filler), r.rules.filler)
	if groups := r.timesIn(rest, now); len(groups) == 1 && groups[0].from == rest.from &&
		r.trimStart(span{groups[0].to, rest.to}, r.rules.filler).isEmpty() {
		a.Time = *groups[0].spec
	}
	return a
}

// asideIn returns a draft's title, to go on with a sentence, if that is only a condition or a reason.
func (r *parser) asideIn(d intent.Draft) string {
	if d.Title == "" || d.HasIntent || d.When.IsZero() {
		return ""
	}
	first, size := utf8.DecodeRuneInString(d.Title)
	words := string(unicode.ToLower(first)) + d.Title[size:]
	before, _, instructs := strings.Cut(strings.ToLower(words), strings.ToLower(d.Leftover))
	if d.Leftover != "" && instructs && !r.nameOf(before).HasSpecific() || r.parser(words).match(r.rules.clauseBreak, 0).has(tagJoins) {
		return words
	}
	return ""
}
