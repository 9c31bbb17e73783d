package scheduler

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// checkKeys checks one job on Monday 2027-03-01 at 10:00. Its keys are parted by " & ".
func checkKeys(top, keys string) (runs, problems string) {
	checked := Check([]byte("```toml\n"+top+"\n"+job("j", "", strings.Split(keys, " & ")...)+"```\n"), monday, saigon)
	var times []string
	for _, j := range checked.Jobs {
		for _, at := range j.Next {
			times = append(times, at.Format("Jan 2 15:04"))
		}
	}
	for _, p := range checked.Problems {
		problems += map[bool]string{true: "warning: ", false: "error: "}[p.Warning] + p.Message
	}
	return strings.Join(times, ", "), problems
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	for clean, forms := range map[string][]string{
		`at = "2027-03-06 09:00"`: {
			`at = 2027-03-06T09:00:00`, `AT = ["2027/03/06 9:00"]`, `at = "6 Mar 2027 9am"`, `at = "March 6th, 2027 at 9:00 AM"`,
			`at = "6-Mar-2027 09:00"`, `at = "6. march 2027, 09:00"`, `at = "２０２７-03-06 09:00"`,
		},
		`cron = "0 9 * * *" & weeks = [11, 12, 13]`: {`cron = "0 9 * * *" & weeks = "11-13"`, `cron = "0 9 * * *" & weeks = "11, 12–13"`},
		`cron = "0 9 * * *" & cycle = "2d on, 3d off"`: {
			`cron = "0 9 * * *" & cycle = "2 on 3 off"`, `cron = "0 9 * * *" & cycle = "2 Days ON and 3 off"`, `cron = "0 9 * * *" & cycle = "2d on/3d off"`,
		},
		`cron = "0 9 6 * *" & shift = "later"`: {`cron = "0 9 6 * *" & shift = "After"`},
		`cron = "0 9 * * *" & skip = ["2027-03-02..2027-03-04", "sat", "sun"]`: {
			`cron = "0 9 * * *" & skip = ["2 Mar 2027 - 4 Mar 2027", "Weekends"]`, `cron = "0 9 * * *" & skip = ["2027-03-02 to 2027-03-04", "Saturdays", "SUNDAY"]`,
			`cron = "0 9 * * *" & skip = [2027-03-02, "2027-03-03 – 2027-03-04", "", "weekend"]`,
		},
		`cron = "0 9 * * *" & move = "2027-03-02 09:00 -> 2027-03-02 16:00"`: {
			`cron = "0 9 * * *" & move = ["2027-03-02T09:00 → 4pm"]`, `cron = "0 9 * * *" & move = "2 Mar 2027 9:00 to 16:00"`,
		},
		`cron = "0 9 15 * *" & before = ["2wd", "1d at 20:00", "0"]`: {`cron = "0 9 15 * *" & before = [0, "1 day 8 pm", "2 Working Days"]`},
		`cron = "0 9 * * *" & holidays = "DE-BE" & skip = "holidays" & start = 2027-03-06`: {
			`cron = "0 9 * * *" & holidays = "de_be" & skip = ["Holidays"] & start = "6 March 2027"`,
		},
		`cron = "0 9 * * *" & after_done = "3d" & done = "2027-03-01 08:00"`: {`cron = "0 9 * * *" & After-Done = "3 days" & done = 2027-03-01`},
	} {
		want, problems := checkKeys("", clean)
		if want == "" || problems != "" {
			t.Errorf("%s: %q, %s", clean, want, problems)
		}
		for _, form := range forms {
			if got, problems := checkKeys("", form); got != want || problems != "" {
				t.Errorf("%s:\n got %s %s\nwant %s", form, got, problems, want)
			}
		}
	}
}

func TestWhatCannotWorkIsNamed(t *testing.T) {
	const daily = `cron = "0 9 * * *" & `
	times := func(format string, n int) (list string) {
		for i := range n {
			list += fmt.Sprintf(format, 2028+i) + ","
		}
		return "[" + list + "]"
	}
	for keys, want := range map[string]string{
		`at = "2027-03-06"`:                                         "error: at: it needs a time of day",
		`at = "06/03/2027 09:00"`:                                   "error: at: \"06/03/2027 09:00\" is not a day",
		`at = "2027-02-06 09:00"`:                                   "error: its time, Sat 6 Feb 2027 09:00, is in the past",
		`at = "2027-03-06 09:00" & once = false`:                    "error: at: it does not go with once = false",
		`at = "2027-03-06 09:00" & year = 2027`:                     "error: year: it does not go with at",
		`at = "2027-03-06 09:00" & second = 5`:                      "error: second: it does not go with at",
		`at = "2027-03-06 09:00" & weeks = "even"`:                  "error: weeks: it rules out the time of this one-time reminder",
		`at = "2027-03-06 09:00" & calendar = "lunar"`:              "error: calendar: it does not go with at",
		`at = "2027-03-06 09:00" & after_done = "1d"`:               "error: after_done: a one-time reminder does not come again",
		`every = "3d" & calendar = "working"`:                       "error: calendar: it goes with cron",
		`every = "3h" & shift = "later"`:                            "error: shift: an interval in minutes or hours",
		`every = "59m" & rota = true`:                               "error: turn_length: turns cannot change more than 24",
		`cron = "0,30 * * * *" & turns = ["a", "b"]`:                "error: turn_length: turns cannot change more than 24",
		daily + `turns = ["a"] & start = 1999-01-01`:                "error: start: turns cannot be counted",
		daily + `turns = ["a"] & after_done = "1d"`:                 "error: after_done: turns would pass",
		daily + `rota = true & turn_length = "8h"`:                  "error: turn_length: a turn lasts whole days",
		daily + `cycle = "1mo on, 3d off"`:                          `error: cycle: "1mo on, 3d off" is not a cycle`,
		daily + `cycle = "21/7"`:                                    `error: cycle: "21/7" is not a cycle`,
		daily + `weeks = 54`:                                        "error: weeks: it names no week",
		daily + `shift = "night"`:                                   `error: shift: "night" is not known`,
		daily + `holidays = "Bavaria"`:                              `error: holidays: the holidays of "Bavaria" are not known; write one of AR, AT, AU, BE,`,
		daily + `holidays = "AU"`:                                   `write one of AU-ACT, AU-NSW,`,
		daily + `skip = "payday"`:                                   `error: skip: "payday" is not something that can be skipped`,
		daily + `skip = "2027-03-09..2027-03-02"`:                   `is not a range of whole days`,
		daily + `move = "2027-03-02 -> 2027-03-03"`:                 `is not an old time and a new one`,
		daily + `before = "2h at 09:00"`:                            `error: before: "2h at 09:00" has both hours and a time of day`,
		daily + `before = ` + times(`"%dm"`, 21):                    "error: before: it has more than 20 times",
		daily + `skip = ` + times(`"%d-01-01 09:00"`, 101):          "error: skip: it has more than 100 times",
		daily + `move = ` + times(`"%d-01-01 09:00 -> 10:00"`, 101): "error: move: it has more than 100 times",

		`cron = "0 9 * 12 *" & weeks = 14`:                                                  "error: its schedule never matches",
		`cron = "0 9 * * sun" & calendar = "working"`:                                       "error: its schedule never matches",
		`cron = "0 9 24 * *" & calendar = "working"`:                                        "error: its schedule never matches",
		`cron = "0 9 1 1 *" & holidays = "VN" & skip = "holidays"`:                          "error: its schedule never matches",
		`cron = "0 9 1 1 *" & calendar = "lunar" & skip = ["jan", "feb"]`:                   "error: its schedule never matches",
		`every = "1w" & start = "2027-03-05 09:00" & skip = "fri"`:                          "error: its schedule never matches",
		`cron = "0 9 * * *" & shift = "later" & skip = ["mon", "tue", "wed", "thu", "fri"]`: "error: its schedule never matches",

		`cron = "0 9 1 * mon"`:   "warning: cron: \"0 9 1 * mon\" means that day of the month and also",
		`cron = "0 9 * * TUE/2"`: `warning: cron: "TUE/2" means tue, thu, sat of every week`,
		`cron = "*/45 * * * *"`:  `so it means 0, 45 and its gaps differ; for even gaps write every = "45m"`,
		`cron = "0 */5 * * *"`:   `so it means 0, 5, 10, 15, 20 and its gaps differ; for even gaps write every = "5h"`,
		`cron = "0 9 */14 * *"`:  `so it means 1, 15, 29 and its gaps differ; for even gaps write every = "14d"`,
		`cron = "* 9 * * *"`:     "warning: cron: \"* 9 * * *\" means every minute of that hour",
		`cron = ["* * * * *", "*/15 */2 * */2 1-5/2", "@daily", "* 9-17 * * *"]`: "",

		daily + `skip = "holidays"`:                                                    "warning: skip: no holidays are set",
		daily + `skip = "2027-03-02 10:00"`:                                            "warning: skip: the job is not due at Tue 2 Mar 2027 10:00",
		daily + `move = "2027-03-02 10:00 -> 11:00"`:                                   "warning: move: the job is not due at Tue 2 Mar 2027 10:00",
		daily + `skip = ["2027-02-02 10:00", "2027-03-02 09:00"] & until = 2027-04-01`: "",
	} {
		runs, got := checkKeys("", keys)
		if !strings.Contains(got, want) || (got == "") != (want == "") || (runs == "") != strings.HasPrefix(got, "error") {
			t.Errorf("%.80s:\n got %s %s\nwant %s", keys, runs, got, want)
		}
	}
}

// These keys were unknown in the first format, where a file could have them for its own ends.
func TestANewKeyThatIsOfNoUseStopsNoJob(t *testing.T) {
	want, _ := checkKeys("", `cron = "0 9 * * *"`)
	for _, key := range []string{`at = "the office"`, `done = false`, `turn_length = "long"`, `tell_after = "lunch"`} {
		if got, problems := checkKeys("", `cron = "0 9 * * *" & `+key); got != want || !strings.HasPrefix(problems, "warning") {
			t.Errorf("%s: got %s %s", key, got, problems)
		}
	}
}

func TestTheCalendarSettingOfAnOlderFileStopsNoJob(t *testing.T) {
	want, _ := checkKeys("", `cron = "0 9 * * *"`)
	for _, c := range []struct{ top, key string }{
		{top: `show_in_calendar = "Work"`}, {top: `show_in_calendar = ["Work", "Home"]`}, {key: ` & show_in_calendar = true`},
	} {
		if got, problems := checkKeys(c.top, `cron = "0 9 * * *"`+c.key); got != want || !strings.HasPrefix(problems, "warning") {
			t.Errorf("%+v: got %s %s", c, got, problems)
		}
	}
}

func TestHolidays(t *testing.T) {
	const weekdays = `cron = "0 9 * * 1-5" & skip = "holidays" & start = `
	for _, c := range []struct{ top, keys, want string }{
		{`holidays = "DE-BY"`, weekdays + "2027-05-26", "May 26 09:00, May 28 09:00"},
		{`holidays = "DE-BY"`, weekdays + `2027-05-26 & holidays = "DE-BE"`, "May 26 09:00, May 27 09:00"},
		{`holidays = "uk"`, weekdays + "2027-12-24", "Dec 24 09:00, Dec 29 09:00"}, // both days fall on the weekend
		{`holidays = "VN"`, weekdays + "2027-04-15", "Apr 15 09:00, Apr 19 09:00"},
		{`holidays = "VN"`, weekdays + "2027-04-29", "Apr 29 09:00, May 4 09:00"},
		{`holidays = "VN"`, weekdays + "2028-01-24", "Jan 24 09:00, Jan 31 09:00"}, // Tết is on Wednesday 26
		{`holidays = "FR"`, `cron = "0 9 1 11 *" & calendar = "working"`, "Nov 2 09:00"},
		{"", `cron = "0 9 1 11 *" & calendar = "working"`, "Nov 1 09:00"},
	} {
		if got, problems := checkKeys(c.top, c.keys); !strings.HasPrefix(got, c.want) || problems != "" {
			t.Errorf("%+v: got %s %s", c, got, problems)
		}
	}
}

func TestJobsFollowTheirOwnersHolidays(t *testing.T) {
	womensDay := time.Date(2027, 3, 8, 9, 0, 0, 0, saigon) // a holiday in Berlin
	running(t, "holidays = \"DE-BY\"\n"+job("j", "0 9 8 * *", `shift = "later"`), func(w *world) {
		w.equal("next", womensDay, w.entry("j").Next)

		changed := w.entry("j").Job
		changed.Schedule.Cron = []string{"0 9 8,20 * *"}
		w.edit(Change{ID: "reminder-j", Old: new(w.entry("j").Job), New: &changed})
		w.equal("holidays in the file", 1, strings.Count(w.content(linh), "holidays"))

		w.submit(Edit{Settings: Settings{Holidays: "DE-BE"}})
		w.wantReports()
		w.equal("next", womensDay.Add(day), w.entry("j").Next)

		w.replace(`"DE-BE"`, `"Berlinn"`)
		w.equal("next with the last good holidays", womensDay.Add(day), w.entry("j").Next)

		w.leap(womensDay.Add(time.Hour))
		w.replace(`"Berlinn"`, `"DE-BY"`)
		w.wait(time.Minute)
		w.want("saved", "saved") // not the run that was left out
	})
}

func TestTurnsAndCyclesKeepTheirPlaceWithANewDatabase(t *testing.T) {
	jobs := job("bins", "0 19 * * *", `turns = ["paper", "glass", "metal"]`) + job("cream", "0 20 * * *", `cycle = "1d on, 2d off"`)
	running(t, "", func(w *world) {
		w.save(jobs)
		w.wantReports("+bins +cream")
		w.wait(editingTime)
		w.wantReports()
		w.leap(monday.Add(9*time.Hour - time.Minute))
		w.wait(2 * time.Hour)
		w.want("bins: paper Mar 1 19:00", "cream Mar 1 20:00")

		w.stop()
		w.newDatabase()
		w.leap(monday.Add(day + 9*time.Hour - time.Minute))
		w.wait(2 * time.Hour)
		w.want("bins: glass Mar 2 19:00")
		w.equal("the cream", monday.Add(3*day+10*time.Hour), w.entry("cream").Next)
	})
}

func TestAnOutageCountsSingleRunsThatAreSkipped(t *testing.T) {
	running(t, job("j", "0 8,14,20 * * *", `skip = "2027-03-04 14:00"`), func(w *world) {
		w.leap(monday.Add(4 * day))
		w.want("j Mar 5 08:00 late 2h0m0s missed 10")
	})
}

// The schedules that take longest to give up on.
func BenchmarkNeverMatches(b *testing.B) {
	for name, keys := range map[string]string{
		"weeks": `cron = "0 9 * 12 *" & weeks = 14`,
		"skip":  `cron = "* * * * *" & weeks = "odd" & cycle = "3d on, 2d off" & shift = "later" & skip = ["mon", "tue", "wed", "thu", "fri"]`,
		"every": `every = "1wd" & holidays = "VN" & before = ["1d", "2wd", "0"] & skip = ["mon", "tue", "wed", "thu", "fri"]`,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, problems := checkKeys("", keys); !strings.Contains(problems, "never matches") {
					b.Fatal(problems)
				}
			}
		})
	}
}
