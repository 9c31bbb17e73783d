package wording

import "tickler/bot/internal/when"

var englishQuestions = questions{
	title:     "What is it for?",
	taskTitle: "What should I add?",
	taskTime:  "Should I remind you at a certain time?",
	or:        " or ",
	time: map[when.Reason][]string{
		when.NoTime: {
			"When should I remind you about “{subject}”?",
			"When should I remind you?",
		},
		when.NoClock: {
			"What time on {day} for “{subject}”?",
			"What time on {day}?",
			"What time for “{subject}”?",
			"At what time?",
		},
		when.NoDay: {
			"Which day for “{subject}”?",
			"On which day?",
		},
		when.NoEvent: {"What date and time should I count from?"},
		when.Unread: {
			"I can't tell when “{words}” is. When should I remind you?",
			"I didn't understand the time. When should I remind you?",
		},
		when.Past: {
			"{options} has passed. When should I remind you?",
			"That time has passed. When should I remind you?",
		},
		when.Impossible:    {"There is no such date or time. When should I remind you?"},
		when.Conflict:      {"Those times don't agree. When should I remind you?"},
		when.WhichHalf:     {"Do you mean {options}?"},
		when.WhichDate:     {"Do you mean {options}?"},
		when.WhichMonth:    {"Which of the two numbers is the month? You can name it, as in “March” for the third."},
		when.WhichMark:     {"I don't know when it started. Do you mean {options}?"},
		when.WhichCalendar: {"Is that date lunar or Gregorian?"},
		when.WhichZone:     {"I don't know one time zone for “{words}”. Which city is that in?"},
		when.Several:       {"That sounds like two requests. Could you send them one at a time?"},
		when.TooOften:      {"I can repeat once a minute at most. How often should I remind you?"},
		when.Unstorable:    {"I can't keep that as one reminder. Which simpler pattern should I use?"},
		when.TooLong:       {"That is too long for a reminder. Could you say it in fewer words?"},
	},
}
