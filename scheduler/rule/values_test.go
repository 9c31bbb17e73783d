package rule

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"
	"time"
)

// testReading checks texts against how they are written back; "" stands for a refusal.
func testReading[T fmt.Stringer](t *testing.T, parse func(string) (T, error), rows map[string]string) {
	t.Helper()
	for text, want := range rows {
		got, err := parse(text)
		if (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q = %v (error %v), want %q", text, got, err, want)
		}
	}
}

func TestParseSpan(t *testing.T) {
	testReading(t, ParseSpan, map[string]string{
		"90m": "90m", "2 Weeks": "2w", "1mo": "1mo", "1h30m": "90m", "1.5h": "90m", "100y": "100y",
		"": "", "5": "", "0m": "", "-2h": "", "1M": "", "1500ms": "", "101y": "", "1.5d": "", "99999999999999999999d": "",
	})
}

func TestParseLocalAndClock(t *testing.T) {
	testReading(t, ParseLocal, map[string]string{
		"2027-3-2": "2027-03-02", "2027-03-02 9:05": "2027-03-02T09:05:00", "2027-03-02T09:05:07": "2027-03-02T09:05:07",
		"": "", "2027-02-29": "", "2/3/2027": "", "0000-01-01": "", "2027-03-02T24:00": "", "2027-03-02T": "", "2027-03-02T09:00:00Z": "",
	})
	testReading(t, ParseClock, map[string]string{"9:00": "09:00", "17:30:15": "17:30:15", "12 AM": "00:00", "5:30pm": "17:30", "9": "", "9:60": ""})
}

func TestLoadZone(t *testing.T) {
	rows := map[string]string{
		"asia/ho chi minh": saigon, "EUROPE/BERLIN": berlin, "america/port-au-prince": "America/Port-au-Prince",
		"antarctica/mcmurdo": "Antarctica/McMurdo", "us/eastern": "US/Eastern", "est5edt": "EST5EDT", "etc/gmt+7": "Etc/GMT+7",
		"utc": "UTC", "+00:00": "UTC", "gmt+7": "UTC+7", "+07:00": "UTC+7", "−0330": "UTC-3:30",
		"": "", "Local": "", "localtime": "", "Europe": "", "UTC+15": "", "+7:60": "", "../UTC": "",
	}
	testReading(t, LoadZone, rows)
	for name, offset := range map[string]int{"UTC+7": 7 * 3600, "UTC-3:30": -3*3600 - 1800} {
		if _, got := monday.In(zoneOf(name)).Zone(); got != offset {
			t.Errorf("%s is %d s ahead of UTC, want %d", name, got, offset)
		}
	}
}

func TestAddMonthsStopsAtTheLastDay(t *testing.T) {
	for months, want := range map[int]string{1: "2027-02-28", 2: "2027-03-31", 13: "2028-02-29", -2: "2026-11-30"} {
		if got := date("2027-01-31").AddMonths(months); got != date(want) {
			t.Errorf("%d months after 31 January = %v, want %s", months, got, want)
		}
	}
}

var everyKey = Schedule{
	Cron: crons("0 9 * * *"), Every: span("2w"), Once: true, Year: 2027, Second: 5, Lunar: true, Before: SpanOf(time.Hour), Zone: berlin,
	Start: local("2027-03-02 00:00"), Until: local("2027-04-01"), PausedUntil: local("2027-03-09"), Skip: []Date{date("2027-03-16")},
	At: []Local{local("2027-03-02 09:00")}, Working: true, Weeks: OddWeeks, Cycle: Cycle{span("21d"), span("1w")}, Shift: Later, Holidays: "VN",
	Except: Except{[]Range{{date("2027-03-17"), date("2027-03-19")}}, []Local{local("2027-03-20 09:00")}, SetOf(5), SetOf(8), true},
	Moves:  []Move{{local("2027-03-21 09:00"), local("2027-03-21 10:00")}}, AfterDone: span("3wd"), Done: local("2027-03-01 10:00"),
	Warnings: []Lead{{}, {Span: span("1w")}, {Clock: Clock{Hour: 8}, HasClock: true}}, TurnLengths: []Span{span("3d")},
}

func TestScheduleSurvivesJSON(t *testing.T) {
	var back Schedule
	if err := json.Unmarshal(must(json.Marshal(everyKey)), &back); err != nil || !back.Equal(everyKey) {
		t.Errorf("got %+v (error %v), want %+v", back, err, everyKey)
	}
}

func TestEqualSeesEveryField(t *testing.T) {
	for i := range reflect.TypeFor[Schedule]().NumField() {
		other := everyKey
		reflect.ValueOf(&other).Elem().Field(i).SetZero()
		if other.Equal(everyKey) {
			t.Errorf("Equal misses %s", reflect.TypeFor[Schedule]().Field(i).Name)
		}
	}
}

func TestLunarDates(t *testing.T) {
	// In 1985, 2007 and 2030 the Chinese New Year is another day.
	for gregorian, lunar := range map[string]LunarDate{
		"1985-01-21": {1985, 1, 1, false}, "2007-02-17": {2007, 1, 1, false}, "2030-02-02": {2030, 1, 1, false},
		"2019-04-14": {2019, 3, 10, false}, "2023-03-22": {2023, 2, 1, true}, "2033-12-22": {2033, 11, 1, true},
	} {
		if back, _ := lunar.Gregorian(); date(gregorian).Lunar() != lunar || back != date(gregorian) {
			t.Errorf("%s is %v, and %v is %v", gregorian, date(gregorian).Lunar(), lunar, back)
		}
	}
	if got, _ := (LunarDate{2024, 12, 30, false}).Gregorian(); got != date("2025-01-28") {
		t.Errorf("the 30th of a short month = %v", got)
	}
	for _, missing := range []LunarDate{{2027, 6, 1, true}, {2027, 13, 1, false}, {2027, 1, 31, false}, {2027, 1, 0, false}, {}} {
		if got, ok := missing.Gregorian(); ok {
			t.Errorf("%v is %v, want no such day", missing, got)
		}
	}
}

func TestEveryDayHasItsOwnLunarDate(t *testing.T) {
	for day := date("1960-01-01"); day.Year < 2200; day = day.AddDays(1) {
		if back, _ := day.Lunar().Gregorian(); back != day {
			t.Fatalf("%v is %v, which is %v", day, day.Lunar(), back)
		}
	}
}

func TestWhatKeepsPace(t *testing.T) {
	for _, row := range []struct {
		schedule Schedule
		want     bool
	}{
		{Schedule{Cron: crons("20 * * * *")}, true},
		{Schedule{Cron: crons("*/15 9-17 * * 1-5")}, true},
		{Schedule{Cron: []string{"*/30 9-16 * * *", "0 17 * * *"}}, true},
		{Schedule{Every: Span{90, Minutes}}, true},
		{Schedule{Every: Span{1, Days}}, false},
		{Schedule{Cron: crons("0 9-17 * * *")}, false},
		{Schedule{Cron: crons("0,30 8,20 * * *")}, false},
		{Schedule{Cron: crons("20 * * * *"), Once: true}, false},
		{Schedule{Cron: crons("hourly")}, false},
	} {
		if got := row.schedule.KeepsPace(); got != row.want {
			t.Errorf("%+v: got %v, want %v", row.schedule, got, row.want)
		}
	}
}
