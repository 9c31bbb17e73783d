package wording

// The answers to a question about a date.
var (
	TodayInBothCalendars = with2("TodayInBothCalendars", "Day", "Lunar")
	DayInBothCalendars   = with2("DayInBothCalendars", "Day", "Lunar")
	DaysAway             = with1("DaysAway", "Count")
)
