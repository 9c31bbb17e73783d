package wording

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tickler/scheduler/rule"
)

var (
	vietnameseNth         = map[int]string{1: "đầu tiên", 2: "lần thứ 2", 3: "lần thứ 3", 4: "lần thứ 4", 5: "lần thứ 5", rule.Last: "cuối cùng"}
	vietnameseLunarMonths = map[int]string{1: "tháng Giêng", 12: "tháng Chạp"}
)

const fullMoon = 15

func (vietnameseCalendar) phrases() repeatPhrases {
	return repeatPhrases{
		and: "và", at: "lúc",
		cron: "theo lịch cron %s", lunarCron: "theo lịch cron %s (âm lịch)", zone: "(giờ %s)",
		before: "nhắc trước %s", year: "chỉ trong năm %s", starting: "bắt đầu từ %s", until: "đến hết %s",
		except: "trừ %s", pausedUntil: "tạm dừng đến %s",
	}
}

func (w vietnameseCalendar) steps(step rule.Span, start rule.Local) string {
	if step.Elapsed() {
		return w.every(step)
	}
	text := w.Span(step) + " một lần"
	if step.Count == 1 {
		text = "hằng " + vietnameseUnits[step.Unit]
	}
	switch {
	case start.IsZero():
	case step.Unit == rule.Weeks:
		text += " vào " + vietnameseWeekdays[start.Date.Weekday()]
	case step.Unit == rule.Months:
		text += fmt.Sprintf(" vào ngày %d", start.Date.Day)
	case step.Unit == rule.Years:
		text += fmt.Sprintf(" vào ngày %d/%d", start.Date.Day, start.Date.Month)
	}
	if stopsShort(step, start.Date) {
		text += " (hoặc ngày cuối tháng)"
	}
	if start.HasClock {
		text += " lúc " + w.Clock(start.Clock)
	}
	return text
}

func (w vietnameseCalendar) every(step rule.Span) string {
	if step.Count == 1 {
		return "mỗi " + vietnameseUnits[step.Unit]
	}
	return "mỗi " + w.Span(step)
}

func (w vietnameseCalendar) routine(days dayChoice, times dayTimes) string {
	parts := wordsFor(times.beats, w.beat)
	if len(times.clocks) > 0 {
		parts = append(parts, "lúc "+enumerate(wordsFor(times.clocks, w.Clock), "và"))
	}
	switch when := enumerate(parts, "và"); {
	case len(times.beats) == 0:
		return spaced(w.days(days), when)
	case days.everyDay():
		return when
	default:
		return when + ", " + w.days(days)
	}
}

func (w vietnameseCalendar) beat(b beat) string {
	text := w.every(b.step)
	if len(b.marks) > 0 {
		text += " vào phút " + enumerate(wordsFor(b.marks, strconv.Itoa), "và")
	}
	if b.offset > 0 {
		text += ", tính từ phút " + strconv.Itoa(b.offset)
	}
	if b.allDay {
		return text
	}
	return spaced(text, "từ", w.Clock(b.from), "đến", w.Clock(b.to))
}

func (w vietnameseCalendar) days(d dayChoice) string {
	var parts []string
	if d.byMonth() {
		text := w.daysOfMonth(d)
		if d.sometimesMissing() {
			text += " (nếu có)"
		}
		parts = append(parts, text)
	}
	if d.weekdays != 0 || !d.byMonth() {
		text := "hằng ngày"
		if d.weekdays != 0 {
			week := ranges(d.week(), func(day int) string { return vietnameseWeekdays[day%7] }, "đến")
			for i, days := range week {
				if strings.Contains(days, " đến ") {
					week[i] = "từ " + days
				}
			}
			text = enumerate(week, "và") + " hằng tuần"
		}
		if len(d.months) > 0 {
			text = spaced(text, "trong", w.months(d), vietnameseLunarMark(d))
		}
		parts = append(parts, text)
	}
	return enumerate(parts, "và")
}

func (w vietnameseCalendar) daysOfMonth(d dayChoice) string {
	if d.yearly() && (!d.lunar || d.days[0] != fullMoon) {
		return spaced(fmt.Sprintf("ngày %d/%d", d.days[0], d.months[0]), vietnameseLunarMark(d), "hằng năm")
	}
	var items []string
	if d.lunar {
		items = ranges(d.days, vietnameseLunarDay, "đến")
	} else if items = ranges(d.days, strconv.Itoa, "đến"); len(items) > 0 {
		items[0] = "ngày " + items[0]
	}
	for _, nth := range d.nth {
		items = append(items, spaced(vietnameseWeekdays[nth.Weekday], vietnameseNth[nth.N]))
	}
	if d.lastDay {
		items = append(items, "ngày cuối cùng")
	}
	days, mark := enumerate(items, "và"), vietnameseLunarMark(d)
	if slices.Contains(items, "rằm") {
		mark = "" // only the lunar calendar has one
	}
	byPlace := d.lastDay || len(d.nth) > 0
	switch {
	case len(d.months) > 0 && byPlace:
		return spaced(days, "của", w.months(d), mark, "hằng năm")
	case len(d.months) > 0:
		return spaced(days, w.months(d), mark, "hằng năm")
	case byPlace:
		return spaced(days, "của mỗi tháng", mark)
	}
	return spaced(days, mark, "hằng tháng")
}

func (vietnameseCalendar) months(d dayChoice) string {
	return enumerate(ranges(d.months, func(month int) string {
		if name, ok := vietnameseLunarMonths[month]; ok && d.lunar {
			return name
		}
		return "tháng " + strconv.Itoa(month)
	}, "đến"), "và")
}

func vietnameseLunarDay(day int) string {
	switch {
	case day == fullMoon:
		return "rằm"
	case day <= 10:
		return "mùng " + strconv.Itoa(day)
	}
	return "ngày " + strconv.Itoa(day)
}

func vietnameseLunarMark(d dayChoice) string {
	if d.lunar {
		return "âm lịch"
	}
	return ""
}
