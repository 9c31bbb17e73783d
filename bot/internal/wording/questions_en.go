package wording

import "tickler/bot/internal/language/when"

var englishQuestions = questions{
	title:     "What is it for?",
	taskTitle: "What should I add?",
	taskTime:  "Should I remind you at a certain time?",
	or:        " or ",
	plain: map[when.Reason]string{
		when.NoTime:        "When should I remind you?",
		when.NoClock:       "At what time?",
		when.NoDay:         "On which day?",
		when.NoEvent:       "When does it start?",
		when.Unread:        "I didn't understand the time. When should I remind you?",
		when.Past:          "That time has passed. When should I remind you?",
		when.Impossible:    "There is no such date or time. When should I remind you?",
		when.Conflict:      "Those times don't agree. When should I remind you?",
		when.WhichCalendar: "Is that date lunar or Gregorian?",
		when.Several:       "I can set one reminder per message. When should the first one be?",
		when.TooOften:      "I can repeat once a minute at most. How often should I remind you?",
		when.Unstorable:    "I can't keep that pattern as one reminder. Which simpler one should I use?",
		when.TooLong:       "That is too long for a reminder. Could you say it in fewer words?",
	},
	detailed: map[when.Reason]string{
		when.NoClock:   "What time on {day}?",
		when.Unread:    "I can't tell when “{words}” is. When should I remind you?",
		when.Past:      "{options} has passed. When should I remind you?",
		when.WhichHalf: "Do you mean {options}?",
		when.WhichDate: "Do you mean {options}?",
		when.WhichMark: "I don't know when it started. Do you mean {options}?",
		when.WhichZone: "I don't know one time zone for “{words}”. Which city is that in?",
	},
}
