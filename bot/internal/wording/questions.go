package wording

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"tickler/bot/internal/parse"
	"tickler/bot/internal/when"
	"tickler/scheduler/rule"
)

// questions are one language's ways to ask. In them, {day} is the day that is
// certain, {options} the readings, {subject} the title and {words} what was not understood.
type questions struct {
	title, taskTitle, taskTime, or string
	// time has, for each reason, the fullest way first. The first whose details are
	// all known is used.
	time map[when.Reason][]string
}

var questionsIn = map[parse.Code]questions{
	parse.English:    englishQuestions,
	parse.Vietnamese: vietnameseQuestions,
}

// Question words the one thing to ask about a request.
func (v Voice) Question(q parse.Question) string {
	ask := questionsIn[cmp.Or(v.Language, parse.English)]
	switch {
	case q.About == parse.MissingTitle && q.Optional:
		return ask.title
	case q.About == parse.MissingTitle:
		return ask.taskTitle
	case q.Optional:
		return ask.taskTime
	}
	details := []string{"{words}", clipped(q.Words), "{subject}", clipped(q.Subject), "{options}", v.options(q, ask.or), "{day}", v.certainDay(q)}
	for _, text := range slices.Concat(ask.time[q.Reason], ask.time[when.NoTime]) {
		complete := true
		for pair := range slices.Chunk(details, 2) {
			complete = complete && (pair[1] != "" || !strings.Contains(text, pair[0]))
		}
		if complete {
			return capitalised(strings.NewReplacer(details...).Replace(text))
		}
	}
	return ""
}

func (v Voice) certainDay(q parse.Question) string {
	switch {
	case q.Date.IsZero():
		return ""
	case q.Lunar:
		return v.Day(q.Date) + " (" + v.LunarDay(q.Date) + ")"
	}
	return v.Day(q.Date)
}

// clipped keeps a question short, however much the user wrote.
func clipped(words string) string {
	const most = 60
	if runes := []rune(words); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return words
}

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// options shows of each reading only what tells it from the others.
func (v Voice) options(q parse.Question, or string) string {
	show := v.Stamp
	switch q.Reason {
	case when.WhichHalf, when.WhichMark:
		show = func(t time.Time) string { return v.Clock(rule.ClockOf(t)) }
	case when.WhichDate:
		show = func(t time.Time) string { return v.Day(rule.DateOf(t)) }
	}
	shown := make([]string, len(q.Options))
	for i, t := range q.Options {
		shown[i] = show(t)
	}
	return strings.Join(shown, or)
}
