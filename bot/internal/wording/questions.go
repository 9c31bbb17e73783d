package wording

import (
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/aquilax/truncate"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/when"
	"tickler/scheduler/rule"
)

// maxQuoted keeps a question short, however much the user wrote.
const maxQuoted = 60

var (
	askTitle        = fixed("AskTitle")
	askTaskTitle    = fixed("AskTaskTitle")
	exampleTitle    = fixed("ExampleTitle")
	exampleOption   = fixed("ExampleOption")
	exampleClock    = fixed("ExampleClock")
	exampleDay      = fixed("ExampleDay")
	exampleCalendar = fixed("ExampleCalendar")
	exampleTime     = fixed("ExampleTime")
	askTaskTime     = fixed("AskTaskTime")
)

// timeQuestions has the ways to ask about each reason, the fullest first. Day is
// the one that is certain, Options the readings, Subject the title, and Words what
// was not understood.
var timeQuestions = map[when.Reason][]Sentence{
	when.NoTime: {sentence("AskWhenAbout", "Subject"), sentence("AskWhenAtAll")},
	when.NoClock: {
		sentence("AskClockOnDayAbout", "Day", "Subject"), sentence("AskClockOnDay", "Day"),
		sentence("AskClockAbout", "Subject"), sentence("AskClock"),
	},
	when.NoDay:         {sentence("AskDayAbout", "Subject"), sentence("AskDay")},
	when.NoEvent:       {sentence("AskEvent")},
	when.Unread:        {sentence("AskAboutWords", "Words"), sentence("AskAboutTime")},
	when.Past:          {sentence("AskAfterPastTime", "Options"), sentence("AskAfterPast")},
	when.Impossible:    {sentence("AskImpossible")},
	when.Conflict:      {sentence("AskConflict")},
	when.WhichHalf:     {sentence("AskWhichHalf", "Options")},
	when.WhichDate:     {sentence("AskWhichDate", "Options")},
	when.WhichMonth:    {sentence("AskWhichMonth")},
	when.WhichMark:     {sentence("AskWhichMark", "Options")},
	when.WhichCalendar: {sentence("AskWhichCalendar")},
	when.WhichZone:     {sentence("AskWhichZone", "Words")},
	when.WhichRegion:   {sentence("AskUnknownRegion", "Words", "Known"), sentence("AskWhichRegion")},
	when.NoEnd:         {sentence("AskNoEnd")},
	when.ByPlace:       {sentence("AskByPlace")},
	when.BySun:         {sentence("AskBySun")},
	when.AtRandom:      {sentence("AskAtRandom")},
	when.LateWarning:   {sentence("AskLateWarning", "Options")},
	when.Excluded:      {sentence("AskExcluded", "Options")},
	when.WrongCount:    {sentence("AskWrongCount")},
	when.Leftover:      {sentence("AskLeftover", "Words")},
	when.Several:       {sentence("AskSeveral")},
	when.TooMany:       {sentence("AskTooMany", "Count")},
	when.TooOften:      {sentence("AskTooOften")},
	when.Unstorable:    {sentence("AskUnstorable")},
	when.TooLong:       {sentence("AskTooLong")},
}

// Question is the one thing to ask about a request.
func Question(q intent.Question) Message {
	switch {
	case q.About == intent.MissingTitle && q.Optional:
		return askTitle
	case q.About == intent.MissingTitle:
		return askTaskTitle
	case q.Optional:
		return askTaskTime
	}
	known := details(q)
	ways := slices.Concat(timeQuestions[q.Reason], timeQuestions[when.NoTime])
	way := ways[slices.IndexFunc(ways, func(s Sentence) bool {
		return !slices.ContainsFunc(s.Placeholders, func(name string) bool { return known[name] == nil })
	})]
	return Message{ID: way.ID, Args: known, capital: true}
}

// ExampleAnswer is for a question that has to be asked again.
func ExampleAnswer(q intent.Question) Text {
	switch {
	case q.About == intent.MissingTitle:
		return exampleTitle
	case q.Reason == when.Leftover, q.Reason == when.WhichRegion:
		return nil
	case len(q.Options) > 1:
		return exampleOption
	case q.Reason == when.NoClock:
		return exampleClock
	case q.Reason == when.NoDay, q.Reason == when.NoEnd:
		return exampleDay
	case q.Reason == when.WhichCalendar:
		return exampleCalendar
	}
	return exampleTime
}

func details(q intent.Question) map[string]Text {
	known := map[string]Text{"Count": Count(intent.MaxParts)}
	for name, words := range map[string]string{"Words": q.Words, "Subject": q.Subject} {
		if words != "" {
			known[name] = Title(truncate.Truncate(words, maxQuoted, "…", truncate.PositionEnd))
		}
	}
	if q.Reason == when.WhichRegion {
		known["Known"] = KnownRegions{}
	}
	if !q.Date.IsZero() {
		if known["Day"] = Day(q.Date); q.Lunar {
			known["Day"] = Aside(Day(q.Date), LunarDay(q.Date))
		}
	}
	if len(q.Options) > 0 {
		known["Options"] = Or(Each(q.Options, func(t time.Time) Text { return option(q.Reason, t) }))
	}
	return known
}

// option shows of a reading only what tells it from the others.
func option(reason when.Reason, t time.Time) Text {
	switch reason {
	case when.WhichHalf, when.WhichMark:
		return clockOption(Clock(rule.ClockOf(t)))
	case when.WhichDate:
		return On(Day(rule.DateOf(t)))
	}
	return Stamp(t)
}

func capitalise(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
