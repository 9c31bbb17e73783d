package wording

import (
	"fmt"

	"tickler/scheduler/rule"
)

type vietnameseCalendar struct{ Voice }

var (
	vietnameseNearDays = map[int]string{-1: "hôm qua", 0: "hôm nay", 1: "ngày mai"}
	vietnameseWeekdays = [...]string{"Chủ nhật", "thứ Hai", "thứ Ba", "thứ Tư", "thứ Năm", "thứ Sáu", "thứ Bảy"}
	vietnameseUnits    = map[rule.Unit]string{
		rule.Seconds: "giây", rule.Minutes: "phút", rule.Hours: "giờ",
		rule.Days: "ngày", rule.Weeks: "tuần", rule.Months: "tháng", rule.Years: "năm",
	}
)

func (vietnameseCalendar) moment(day, clock string, daysAway int) string {
	if near, ok := vietnameseNearDays[daysAway]; ok {
		return fmt.Sprintf("lúc %s %s, %s", clock, near, day)
	}
	return fmt.Sprintf("lúc %s %s", clock, day)
}

func (vietnameseCalendar) day(d rule.Date, withYear bool) string {
	day := fmt.Sprintf("%s %d/%d", vietnameseWeekdays[d.Weekday()], d.Day, d.Month)
	if withYear {
		return fmt.Sprintf("%s/%d", day, d.Year)
	}
	return day
}

func (vietnameseCalendar) twelveHour(c rule.Clock) string {
	switch {
	case c.Hour == 0: // "12:30 đêm" would be heard as the end of the named day
		return c.String()
	case c.Hour < 11:
		return dial(c) + " sáng"
	case c.Hour < 13:
		return dial(c) + " trưa"
	case c.Hour < 18:
		return dial(c) + " chiều"
	case c.Hour < 23:
		return dial(c) + " tối"
	}
	return dial(c) + " đêm"
}

func (vietnameseCalendar) amount(s rule.Span) string {
	return fmt.Sprintf("%d %s", s.Count, vietnameseUnits[s.Unit])
}

func (vietnameseCalendar) lunarDay(d rule.LunarDate) string {
	if d.Leap {
		return fmt.Sprintf("%d/%d nhuận âm lịch", d.Day, d.Month)
	}
	return fmt.Sprintf("%d/%d âm lịch", d.Day, d.Month)
}
