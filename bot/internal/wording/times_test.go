package wording

import (
	"testing"
	"time"

	"tickler/scheduler/rule"
)

// wantInBoth checks a phrase in English and Vietnamese, said on Monday 1 March 2027 at 10:00 in New York.
func wantInBoth(t *testing.T, say func(Voice) string, english, vietnamese string) {
	t.Helper()
	zone, err := rule.LoadZone("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	now := time.Date(2027, 3, 1, 10, 0, 0, 0, zone)
	for i, v := range []Voice{{Language: "en", Now: now}, {Language: "vi", Now: now}} {
		if got, want := say(v), []string{english, vietnamese}[i]; got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestMomentAndStamp(t *testing.T) {
	for _, row := range []struct{ utc, en, vi string }{
		{"2027-03-01 15:00:30", "today, Mon 1 Mar, at 10:00:30", "lúc 10:00:30 hôm nay, thứ Hai 1/3"},
		{"2027-03-02 04:59:30", "today, Mon 1 Mar, at 23:59", "lúc 23:59 hôm nay, thứ Hai 1/3"},
		{"2027-03-02 20:00:00", "tomorrow, Tue 2 Mar, at 15:00", "lúc 15:00 ngày mai, thứ Ba 2/3"},
		{"2027-02-28 14:00:00", "yesterday, Sun 28 Feb, at 09:00", "lúc 09:00 hôm qua, Chủ nhật 28/2"},
		{"2028-03-03 20:00:00", "on Fri 3 Mar 2028 at 15:00", "lúc 15:00 thứ Sáu 3/3/2028"},
		{"2027-11-07 05:30:00", "on Sun 7 Nov at 01:30", "lúc 01:30 Chủ nhật 7/11"},
		{"2027-11-07 06:30:00", "on Sun 7 Nov at 01:30 (UTC-05:00)", "lúc 01:30 (UTC-05:00) Chủ nhật 7/11"},
	} {
		at, err := time.Parse(time.DateTime, row.utc)
		if err != nil {
			t.Fatal(err)
		}
		wantInBoth(t, func(v Voice) string { return v.Moment(at) }, row.en, row.vi)
	}
	wantInBoth(t, func(v Voice) string { return v.Stamp(v.Now.Add(29 * time.Hour).UTC()) }, "Tue 2 Mar, 15:00", "thứ Ba 2/3, 15:00")
}

func TestTwelveHourClock(t *testing.T) {
	for clock, want := range map[rule.Clock][2]string{
		{Minute: 30}:          {"12:30 AM", "00:30"},
		{Hour: 9, Second: 5}:  {"9:00:05 AM", "9:00:05 sáng"},
		{Hour: 12}:            {"12:00 PM", "12:00 trưa"},
		{Hour: 15, Minute: 5}: {"3:05 PM", "3:05 chiều"},
		{Hour: 20}:            {"8:00 PM", "8:00 tối"},
		{Hour: 23}:            {"11:00 PM", "11:00 đêm"},
	} {
		wantInBoth(t, func(v Voice) string { v.TwelveHour = true; return v.Clock(clock) }, want[0], want[1])
	}
}

func TestSpanInWords(t *testing.T) {
	for span, want := range map[rule.Span][2]string{
		{}:                               {"0 minutes", "0 phút"},
		{Count: 1, Unit: rule.Hours}:     {"1 hour", "1 giờ"},
		{Count: 90, Unit: rule.Minutes}:  {"90 minutes", "90 phút"},
		{Count: 135, Unit: rule.Minutes}: {"2 hours 15 minutes", "2 giờ 15 phút"},
		{Count: 100, Unit: rule.Days}:    {"100 days", "100 ngày"},
	} {
		wantInBoth(t, func(v Voice) string { return v.Span(span) }, want[0], want[1])
	}
}

func TestLunarDay(t *testing.T) {
	wantInBoth(t, func(v Voice) string { return v.LunarDay(rule.Date{Year: 2019, Month: 4, Day: 14}) }, "lunar 10/3", "10/3 âm lịch")
	wantInBoth(t, func(v Voice) string { return v.LunarDay(rule.Date{Year: 2025, Month: 7, Day: 25}) }, "lunar 1/6, leap month", "1/6 nhuận âm lịch")
}

func TestOnlyTheFirstDayOfADateComesFromTheCatalogue(t *testing.T) {
	if first, _ := dayInDate(1).(Message); first.ID != "Date.FirstDay" || dayInDate(21) != Count(21) {
		t.Errorf("got %v and %v", dayInDate(1), dayInDate(21))
	}
}
