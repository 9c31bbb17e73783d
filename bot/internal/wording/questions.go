package wording

import (
	"cmp"
	"strings"
	"time"

	"tickler/bot/internal/language"
	"tickler/bot/internal/language/when"
	"tickler/scheduler/rule"
)

// questions are one language's ways to ask. In them, {day} is the day that is
// certain, {options} the readings and {words} the user's own words.
type questions struct {
	title, taskTitle, taskTime, or string
	// plain always serves; detailed is used where the doubt has its details.
	plain, detailed map[when.Reason]string
}

var questionsIn = map[language.Code]questions{
	language.English:    englishQuestions,
	language.Vietnamese: vietnameseQuestions,
}

// Question words the one thing to ask about a request.
func (v Voice) Question(q language.Question) string {
	ask := questionsIn[cmp.Or(v.Language, language.English)]
	switch {
	case q.About == language.MissingTitle && q.Optional:
		return ask.title
	case q.About == language.MissingTitle:
		return ask.taskTitle
	case q.Optional:
		return ask.taskTime
	}
	details := map[string]string{"{words}": q.Words, "{options}": v.options(q, ask.or)}
	if !q.Date.IsZero() {
		details["{day}"] = v.Day(q.Date)
	}
	for blank, detail := range details {
		if text := ask.detailed[q.Reason]; detail != "" && strings.Contains(text, blank) {
			return strings.Replace(text, blank, detail, 1)
		}
	}
	return cmp.Or(ask.plain[q.Reason], ask.plain[when.NoTime])
}

// options shows of each reading only what tells it from the others.
func (v Voice) options(q language.Question, or string) string {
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
