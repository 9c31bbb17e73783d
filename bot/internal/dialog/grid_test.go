package dialog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tickler/bot/internal/dialog"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// kinds has each kind of schedule, as it is typed by hand. All its events are at 09:00.
var kinds = map[string]string{
	"at":               `at = ["2027-03-05 09:00", "2027-03-09 09:00", "2027-03-12 09:00"]`,
	"at with warnings": `at = "2027-04-20 09:00"; before = ["1w", "1d", "0"]`,
	"warnings":         `cron = "0 9 20 * *"; before = ["1w", "2wd", "0"]`,
	"lunar warnings":   `cron = "0 9 15 * *"; calendar = "lunar"; before = ["3d", "1d"]`,
	"working days":     `cron = "0 9 L * *"; calendar = "working"`,
	"every workdays":   `every = "3wd"; start = "2027-03-02 09:00"`,
	"shift":            `cron = "0 9 15 * *"; shift = "earlier"`,
	"holidays":         `cron = "0 9 * * mon,fri"; holidays = "DE-BE"; skip = ["holidays"]`,
	"weeks":            `cron = "0 9 * * tue"; weeks = "odd"`,
	"cycle":            `cron = "0 9 * * *"; cycle = "3d on, 2d off"; start = "2027-02-28 09:00"`,
	"cycle of weeks":   `cron = "0 9 * * tue,fri"; cycle = "1w on, 1w off"; start = "2027-02-26"`,
	"second last":      `cron = "0 9 * * 5#-2"`,
	"skips":            `cron = "0 9 * * *"; skip = ["fri", "aug", "2027-03-08..2027-03-10"]`,
	"turns":            `cron = "0 9 * * tue,thu"; start = "2027-02-25 09:00"; turns = ["paper", "glass", "tins"]`,
	"turns by step":    `every = "3d"; start = "2027-02-27 09:00"; turns = ["left", "right"]`,
	"rota":             `cron = "0 9 * * *"; start = "2027-02-26 09:00"; rota = true`,
	"weekly rota":      `cron = "0 9 * * mon-fri"; start = "2027-02-26 09:00"; rota = true; turn_length = "1w"`,
	"taper":            `cron = "0 9 * * *"; start = "2027-02-28 09:00"; until = "2027-03-08"; turns = ["40", "20", "10"]; turn_length = ["3d", "3d", "3d"]`,
	"after done":       `cron = "0 9 * * *"; after_done = "3d"; done = "2027-02-28 18:30"`,
}

// typed returns the job of some keys, as the file gives it.
func typed(t *testing.T, keys string) scheduler.Job {
	t.Helper()
	if !strings.Contains(keys, "until") && !strings.HasPrefix(keys, "at") {
		keys += `; until = "2027-12-20"`
	}
	file := fmt.Sprintf("```toml\n[[jobs]]\nname = \"reminder-bins\"\nroom = %q\nprompt = \"Send this exact message: @ben @cy Reminder: Bins\"\n%s\n```\n",
		room, strings.ReplaceAll(keys, "; ", "\n"))
	checked := scheduler.Check([]byte(file), monday, time.UTC)
	if len(checked.Jobs) != 1 || len(checked.Problems) > 0 {
		t.Fatalf("%s: %+v", keys, checked.Problems)
	}
	return checked.Jobs[0].Job
}

// runsOf shows the next runs of some jobs: when each comes, what it says, and to whom.
func runsOf(jobs ...scheduler.Job) (runs []string) {
	for _, job := range jobs {
		for run := range job.Runs(time.UTC, monday, monday) {
			runs = append(runs, fmt.Sprint(run.At.Format("2006-01-02 15:04 "), run.Text, run.Addressees))
		}
	}
	slices.Sort(runs)
	return runs
}

func dayOf(run string) string {
	day, _ := time.Parse(time.DateOnly, run[:len(time.DateOnly)])
	return day.Format("2 January")
}

// apply saves what a decision asks for, and returns the jobs that there are then.
func (s *scene) apply(t *testing.T, d dialog.Decision) (jobs []scheduler.Job) {
	t.Helper()
	byID := map[scheduler.ID]scheduler.Job{}
	for _, j := range s.world.Owners["ann"].Jobs {
		byID[j.ID] = j.Job
	}
	if d.Edit == nil {
		t.Fatalf("nothing was changed: %s", outcome(d))
	}
	for _, change := range d.Edit.Changes {
		if delete(byID, change.ID); change.New != nil {
			byID[change.ID] = *change.New
		}
	}
	for _, job := range byID {
		if _, err := rule.New(job.Schedule, time.UTC, monday); err != nil {
			t.Fatalf("the file would be refused: %v", err)
		}
		jobs = append(jobs, job)
	}
	s.world.Owners, s.world.LastRecord = private(jobs...).world.Owners, d.Record
	return jobs
}

func TestEveryKindOfScheduleIsOneReminder(t *testing.T) {
	// Each command gives what is said about a job with these runs, and the runs that it must leave.
	commands := map[string]func(runs []string) (string, []string){
		"move": func(runs []string) (string, []string) {
			return "move bins to 8:30am", strings.Split(strings.ReplaceAll(strings.Join(runs, "\n"), " 09:00 ", " 08:30 "), "\n")
		},
		"move one": func(runs []string) (string, []string) {
			runs[1] = strings.Replace(runs[1], " 09:00 ", " 16:00 ", 1)
			return fmt.Sprintf("move the %s bins to 4pm", dayOf(runs[1])), runs
		},
		"skip": func(runs []string) (string, []string) { return "skip bins", runs[1:] },
		"skip one": func(runs []string) (string, []string) {
			return "skip bins on " + dayOf(runs[1]), slices.Delete(runs, 1, 2)
		},
		"pause":       func([]string) (string, []string) { return "pause bins", nil },
		"pause until": func(runs []string) (string, []string) { return "pause bins until " + dayOf(runs[2]), runs[2:] },
		"cancel":      func([]string) (string, []string) { return "cancel bins", nil },
	}
	for kind, keys := range kinds {
		for name, command := range commands {
			t.Run(kind+"/"+name, func(t *testing.T) {
				job := typed(t, keys)
				s := group("ann", job)
				text, want := command(runsOf(job))
				jobs := s.apply(t, s.say(text))
				if diff := cmp.Diff(want, runsOf(jobs...)); diff != "" || len(jobs) > 1 {
					t.Errorf("%s: %d jobs, -want +got:\n%s", text, len(jobs), diff)
				}
				if jobs = s.apply(t, s.say("undo")); len(jobs) != 1 || !jobs[0].Equal(job) {
					t.Errorf("undo left %+v", jobs)
				}
			})
		}
	}
}

func TestEveryKindOfScheduleIsExtendedOrAsks(t *testing.T) {
	for kind, keys := range kinds {
		t.Run(kind, func(t *testing.T) {
			job := typed(t, keys)
			s, old := group("ann", job), runsOf(job)
			d := s.say("extend bins until 20 February 2028")
			if job.Schedule.Once {
				if got := outcome(d); got != "AskUnstorable | - | detail" {
					t.Error(got)
				}
				return
			}
			runs := runsOf(s.apply(t, d)...)
			if len(runs) <= len(old) || !slices.Equal(runs[:len(old)], old) {
				t.Fatalf("the runs %v became %v", old, runs)
			}
			if kind == "taper" && slices.ContainsFunc(runs[len(old):], func(run string) bool { return !strings.Contains(run, "Bins: 10") }) {
				t.Errorf("it does not stay at its last dose: %v", runs)
			}
		})
	}
}

func TestEveryKindOfScheduleIsSnoozedAsItCame(t *testing.T) {
	for kind, keys := range kinds {
		t.Run(kind, func(t *testing.T) {
			job := typed(t, keys)
			s, came := group("ann", job), job.ForTurn(1)
			jobs := s.apply(t, s.decide(s.message("snooze 20 minutes", s.deliver(came, room))))
			want := append([]string{fmt.Sprint("2027-03-01 10:20 ", came.Text, came.Addressees)}, runsOf(job)...)
			if diff := cmp.Diff(want, runsOf(jobs...)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestEveryKindOfSeriesCanSkipAWeekday(t *testing.T) {
	for kind, keys := range kinds {
		job := typed(t, keys)
		runs := runsOf(job)
		want := slices.DeleteFunc(slices.Clone(runs), func(run string) bool {
			day, _ := time.Parse(time.DateOnly, run[:len(time.DateOnly)])
			return day.Weekday() == time.Tuesday
		})
		if len(job.Schedule.Leads()) > 0 || len(want) == 0 || len(want) == len(runs) {
			continue
		}
		t.Run(kind, func(t *testing.T) {
			s := group("ann", job)
			if diff := cmp.Diff(want, runsOf(s.apply(t, s.say("skip Tuesdays for bins"))...)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestAChangeKeepsWhoseTurnIsNext(t *testing.T) {
	for text, want := range map[string]string{
		"move bins to 11am":                             "2027-03-01 11:00 Bins[cy]",
		"move bins to every 2 weeks on Thursday at 7pm": "2027-03-04 19:00 Bins[cy]",
		"add @mod to bins":                              "2027-03-02 09:00 Bins[cy]",
		"take @ben off bins":                            "2027-03-02 09:00 Bins[cy]",
		"move bins to every 3 days at 9:30am":           "2027-03-02 09:30 Bins[cy]",
	} {
		job := typed(t, `cron = "0 9 * * *"; start = "2027-02-27 09:00"; rota = true`)
		s := group("ann", job)
		if got := runsOf(s.apply(t, s.say(text))...)[0]; got != want || !strings.HasSuffix(runsOf(job)[0], "[cy]") {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestLeavingARotaKeepsTheOthersInOrder(t *testing.T) {
	for leaver, want := range map[nextcloud.UserID]string{"ben": "[cy] [dee] [cy]", "cy": "[dee] [ben] [dee]", "dee": "[cy] [ben] [cy]"} {
		job := typed(t, `cron = "0 9 * * *"; start = "2027-03-01"; rota = true`) // cy is next
		job.Addressees = []string{"ben", "cy", "dee"}
		s := group(leaver, job)
		s.world.Members = append(s.world.Members, nextcloud.Participant{User: "dee"})
		d := s.say("stop reminding me about bins")
		if d.OthersEdit == nil {
			t.Fatal(outcome(d))
		}
		var got []string
		for _, run := range runsOf(*d.OthersEdit.Changes[0].New)[:3] {
			got = append(got, run[len("2027-03-01 09:00 Bins"):])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("without %s: got %v, want %s", leaver, got, want)
		}
	}
}

func TestSkipsAndMovesThatMeanNothingAreDropped(t *testing.T) {
	job := typed(t, `cron = "0 9,21 * * *"; skip = ["2027-02-01", "2027-02-03..2027-02-05", "2027-02-10 09:00", "2027-03-10 09:00", "2027-03-10 21:00"]; `+
		`move = ["2027-02-11 21:00 -> 22:00", "2027-03-11 09:00 -> 10:00", "2027-03-11 21:00 -> 22:00"]`)
	for text, want := range map[string]string{
		"change the 9am bins to 8am":   "[2027-03-10 08:00 2027-03-10 21:00] [2027-03-11 08:00 -> 2027-03-11 10:00 2027-03-11 21:00 -> 2027-03-11 22:00]",
		"move bins to every Wednesday": "[2027-03-10 09:00 2027-03-10 21:00] []",
	} {
		s := group("ann", job)
		got := s.apply(t, s.say(text))[0].Schedule
		if left := fmt.Sprint(got.SkipItems(), got.Moves); left != want {
			t.Errorf("%s: got %s, want %s", text, left, want)
		}
	}
}

func TestWhatCannotKeepItsMeaningChangesNothing(t *testing.T) {
	for _, c := range []struct{ keys, text, want string }{
		{kinds["rota"], "move bins to every 10 minutes", "CannotTakeTurns | - | -"},
		{kinds["taper"], "move bins to every Tuesday", "AskUnstorable | - | detail"},
		{kinds["skips"], "move tomorrow's bins to 9 March", "CannotMoveThere | - | -"},
		{kinds["at"], "pause bins until 1 April", "DoesNotRepeat | - | -"},
		{kinds["at"], "skip bins from 2 March to 20 March", "AskCancelIt | - | confirm"},
		{kinds["at with warnings"], "also remind me about bins on the day at 11am", "AskLateWarning | - | -"},
		{`cron = "0 9,21 * * *"`, "move tomorrow's bins to 3pm", "WhichRun | - | -"},
		{`cron = "0 9,21 * * *"`, "skip the 9pm bins from 2 March to 20 August", "TooManySkips | - | -"},
		{`cron = "0 9,21 * * *"; start = "2027-03-01"; rota = true`, "skip the 9pm bins on Fridays", "AskUnstorable | - | -"},
	} {
		if got := outcome(group("ann", typed(t, c.keys)).say(c.text)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestOnlyAnAddresseeOrModeratorRestartsTheCount(t *testing.T) {
	job := typed(t, kinds["after done"])
	job.Addressees = []string{"ben"}
	for speaker, want := range map[string]int{"ben": 1, "mod": 1, "cy": 0} {
		if d := group(nextcloud.UserID(speaker), job).say("done with bins"); len(writes(d)) != want {
			t.Errorf("%s: %s", speaker, outcome(d))
		}
	}
}
