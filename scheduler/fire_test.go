package scheduler

import (
	"context"
	"fmt"
	"testing"
	"time"

	"tickler/scheduler/rule"
)

const day = 24 * time.Hour

func TestAOneOffGoesAfterDeliveryAndNeverBefore(t *testing.T) {
	running(t, job("car", "5 10 1 3 *", once), func(w *world) {
		w.set(func() { w.withhold = true })
		w.wait(editingTime)
		w.leap(time.Now().Add(time.Minute))
		w.want("car Mar 1 10:05")
		w.equal("fired", true, w.entry("car").Fired && w.firings[0].Last)
		w.wantInFile("reminder-car")

		w.must(w.MarkDelivered(w.t.Context(), w.firings[0]))
		w.wantJobs()
		w.wait(removalDelay)
		w.wantFile(block(""))
		w.must(w.MarkDelivered(w.t.Context(), w.firings[0]))
		w.wantReports()
		w.equal("count", 0, w.JobCount())
	})
}

func TestWhatFellDueWhileDownFiresLate(t *testing.T) {
	running(t, job("car", "5 10 1 3 *", once)+job("hourly", "30 * * * *"), func(w *world) {
		w.leap(monday.Add(3 * time.Hour))
		w.want("car Mar 1 10:05 late 2h55m0s", "hourly Mar 1 12:30 late 30m0s missed 2")
		w.wait(30 * time.Minute)
		w.want("hourly Mar 1 13:30")
		w.wantJobs("hourly")
	})
}

func TestAMonthOfMissedRunsIsOneFiring(t *testing.T) {
	running(t, job("cron", "* * * * *")+job("step", "", `every = "1m"`), func(w *world) {
		w.leap(monday.Add(30 * day))
		w.want("cron Mar 31 10:00 missed 43199", "step Mar 31 10:00 missed 43199")
	})
}

func TestHandEditsDuringDowntime(t *testing.T) {
	running(t, job("removed", "5 10 1 3 *", once)+job("daily", "0 11 * * *"), func(w *world) {
		w.stop()
		w.wait(2 * time.Hour)
		w.save(job("added", "30 12 1 3 *", once) + job("past", "30 9 1 3 *", once) + job("daily", "0 11 * * *", `skip = ["2027-03-05"]`))
		w.leap(monday.Add(3 * time.Hour))
		w.want("daily Mar 1 11:00 late 2h0m0s", "added Mar 1 12:30 late 30m0s")
		w.wantReports("+past ~daily -removed !past:4")
		w.wantJobs("past", "daily")
		w.equal("count", 2, w.JobCount())
	})
}

func TestASlowFileHoldsOverdueJobsOnlyBriefly(t *testing.T) {
	running(t, job("car", "5 10 1 3 *", once)+job("tea", "7 10 1 3 *", once), func(w *world) {
		w.hang("read")
		w.leap(monday.Add(6 * time.Minute))
		w.wait(time.Minute)
		w.want("car Mar 1 10:05 late 1m1.5s", "tea Mar 1 10:07")
	})
}

func TestANewDatabase(t *testing.T) {
	named := func(set time.Duration, text, cron string) string {
		return fmt.Sprintf("[[jobs]]\nname = \"reminder-%d\"\ncron = %q\nprompt = %q\n", monday.Add(set).Unix(), cron, text)
	}
	jobs := named(-time.Hour, "overdue", "30 9 1 3 *") + named(-time.Minute, "ahead", "30 13 1 3 *") +
		job("unnamed", "0 11 1 3 *", once) + job("hourly", "45 * * * *") + job("bad", "0 25 * * *")
	run(t, func(w *world) {
		w.save(jobs)
		w.leap(monday.Add(3 * time.Hour))
		w.want("overdue Mar 1 09:30 late 3h30m0s recovered", "unnamed Mar 1 11:00 late 2h0m0s recovered")
		w.wantReports("!bad:15")

		// The same firings have the same keys.
		w.stop()
		w.newDatabase()
		w.put(linh, File{[]byte(block(jobs)), monday, true})
		w.leap(monday.Add(3*time.Hour + 20*time.Minute))
		w.wait(30 * time.Minute)
		w.want("ahead Mar 1 13:30", "hourly Mar 1 13:45")
	})
}

func TestIstotasReminders(t *testing.T) {
	set := monday.Add(-time.Hour).Unix()
	jobs := fmt.Sprintf(`[[jobs]]
name = "reminder-%d"
cron = "5 10 1 3 *"
prompt = "Send this exact message: @linh Reminder: collect the parcel"
target = "talk"
room = "k7m2xq9p"

[[jobs]]
name = "reminder-%d"
cron = "6 10 1 3 *"
prompt = """Reply with ONLY this text, nothing else:

@linh Reminder: call Minh"""
target = "talk"
room = "k7m2xq9p"
once = true
`, set, set+1)
	kept := "\n[[jobs]]\nname = \"backup\"\ncron = \"5 10 * * *\"\ncommand = \"backup.sh\"\n"
	running(t, jobs+kept, func(w *world) {
		w.wantReports("!backup:24")
		w.wait(editingTime)
		w.want("collect the parcel Mar 1 10:05", "call Minh Mar 1 10:06")
		w.equal("room", "k7m2xq9p", w.firings[0].Job.Room)
		w.wantFile(block(kept))
	})
}

func TestClockChangesAndWeekdays(t *testing.T) {
	newYork, berlin := `timezone = "America/New_York"`, `timezone = "Europe/Berlin"`
	for _, c := range []struct {
		name, job string
		from      time.Time
		want      []string
	}{
		{"lost hour", job("j", "0 2 * * *", newYork), time.Date(2027, 3, 14, 0, 0, 0, 0, time.UTC), []string{"03-14 07:00", "03-15 06:00"}},
		{"repeated hour", job("j", "30 1 * * *", newYork), time.Date(2027, 11, 7, 0, 0, 0, 0, time.UTC), []string{"11-07 05:30", "11-08 06:30"}},
		{"Fridays", job("j", "0 9 * * fri", berlin), monday.Add(21 * day), []string{"03-26 08:00", "04-02 07:00"}},
		{"four weeks", job("j", "", `every = "4w"`, "start = 2027-03-02T09:00:00"), monday, []string{"03-02 02:00", "03-30 02:00", "04-27 02:00"}},
		{"last day", job("j", "0 17 L * *"), monday, []string{"03-31 10:00", "04-30 10:00", "05-31 10:00"}},
		{"weekdays", job("j", "0 8 * * 1-5"), monday.Add(3 * day), []string{"03-05 01:00", "03-08 01:00"}},
		{"Sunday as 0", job("j", "0 8 * * 0"), monday, []string{"03-07 01:00"}},
		{"Sunday as 7", job("j", "0 8 * * 7"), monday, []string{"03-07 01:00"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			run(t, func(w *world) {
				w.save(c.job)
				w.leap(c.from)
				var got []string
				for range c.want {
					w.leap(w.entry("j").Next.Add(-time.Minute))
					w.wait(62 * time.Minute)
				}
				for _, f := range w.firings {
					got = append(got, f.At.UTC().Format("01-02 15:04"))
				}
				w.equal("firings", c.want, got)
			})
		})
	}
}

func TestAZoneChangeFiresAFixedTimeOnceThatDay(t *testing.T) {
	jobs := job("done", "5 10 * * *") + job("owed", "0 12 * * *") + job("hourly", "20 * * * *") +
		job("own", "40 10 1 3 *", once, `timezone = "Asia/Ho_Chi_Minh"`)
	for zone, want := range map[string][]string{
		"UTC+6":  {"hourly Mar 1 09:20", "own Mar 1 10:40", "hourly Mar 1 10:20", "hourly Mar 1 11:20", "owed Mar 1 12:00"},
		"UTC+10": {"owed Mar 1 12:00 late 1h10m0s", "hourly Mar 1 13:20", "own Mar 1 10:40", "hourly Mar 1 14:20", "hourly Mar 1 15:20"},
	} {
		t.Run(zone, func(t *testing.T) {
			running(t, jobs, func(w *world) {
				w.wait(10 * time.Minute)
				w.want("done Mar 1 10:05")
				w.replace("```toml\n", fmt.Sprintf("```toml\ntimezone = %q\n", zone))
				w.wait(3 * time.Hour)
				w.want(want...)
				w.wantReports("settings")
				w.equal("tomorrow", 2, w.entry("done").Next.Day())
			})
		})
	}
}

func TestAZoneChangeKeepsThePaceWithinAWindowOfHours(t *testing.T) {
	for zone, want := range map[string][]string{
		"UTC+6":  {"j Mar 1 09:30", "j Mar 1 10:00"}, // no silence while the clock catches up
		"UTC+10": {"j Mar 1 13:30", "j Mar 1 14:00"}, // no late run for the hours in between
		"UTC+12": nil,                                // the window is over there
	} {
		t.Run(zone, func(t *testing.T) {
			running(t, job("j", "*/30 9-14 * * *"), func(w *world) {
				w.wait(10 * time.Minute)
				w.replace("```toml\n", fmt.Sprintf("```toml\ntimezone = %q\n", zone))
				w.wait(time.Hour)
				w.want(want...)
				w.wantReports("settings")
			})
		})
	}
}

func TestChangesFireNothingFromThePast(t *testing.T) {
	for name, c := range map[string]struct{ before, after, next string }{
		"new schedule": {job("j", "0 18 * * *"), job("j", "5 10 * * *"), "2027-03-02 10:05 +07"},
		"enabled":      {job("j", "5 10 * * *", "enabled = false"), job("j", "5 10 * * *"), "2027-03-02 10:05 +07"},
		"resumed":      {job("j", "5 10 * * *", "paused_until = 2027-04-01"), job("j", "5 10 * * *"), "2027-03-02 10:05 +07"},
		"unskipped":    {job("j", "5 10 * * *", "skip = [2027-03-01]"), job("j", "5 10 * * *"), "2027-03-02 10:05 +07"},
		"same phase":   {job("j", "", `every = "7m"`, "enabled = false"), job("j", "", `every = "7m"`, "until = 2028-01-01"), "2027-03-01 10:14 +07"},
		"new phase":    {job("j", "", `every = "1h"`), job("j", "", `every = "7m"`), "2027-03-01 10:17 +07"},
	} {
		t.Run(name, func(t *testing.T) {
			running(t, c.before, func(w *world) {
				w.wait(10 * time.Minute)
				w.save(c.after)
				w.wantReports("~j")
				w.want()
				w.wantNext("j", c.next)
			})
		})
	}
}

func TestAOneOffEnabledTooLateIsPast(t *testing.T) {
	running(t, job("j", "5 10 1 3 *", once, "enabled = false"), func(w *world) {
		w.wait(10 * time.Minute)
		w.replace("enabled = false", "")
		w.wantReports("~j !j:4")
		w.want()
		w.equal("past", true, w.entry("j").Past)
	})
}

func TestANewTextOrNameDoesNotFireAgain(t *testing.T) {
	running(t, job("j", "5 10 1 3 *", once), func(w *world) {
		w.set(func() { w.withhold = true })
		w.wait(6 * time.Minute)
		w.replace(`prompt = "j"`, `prompt = "other"`)
		w.replace(`reminder-j`, `reminder-k`)
		w.wantReports("~j")
		w.want("j Mar 1 10:05")
		w.must(w.MarkDelivered(w.t.Context(), w.firings[0]))
		w.wait(editingTime)
		w.wantFile(block(""))
	})
}

func TestASeriesGoesAfterItsUntil(t *testing.T) {
	const until = "until = 2027-03-01T10:30:00"
	running(t, job("runs", "*/15 * * * *", until)+job("off", "*/15 * * * *", until, "enabled = false"), func(w *world) {
		w.wait(29 * time.Minute)
		w.wantJobs("runs", "off")
		w.wait(2 * time.Minute)
		w.want("runs Mar 1 10:15", "runs Mar 1 10:30")
		w.wantFile(block(""))
		w.wantReports()
	})
}

func TestAnUntilWithoutATimeIsTheWholeDay(t *testing.T) {
	running(t, job("skipped", "0 18 * * *", "until = 2027-03-01", "skip = [2027-03-01]")+job("over", "0 9 * * *", "until = 2026-03-01"), func(w *world) {
		w.wantReports("!over:10")
		w.leap(monday.Add(14*time.Hour - time.Second))
		w.wantJobs("skipped", "over")
		w.wait(time.Second)
		w.wantJobs("over")
	})
}

func TestBeforeAndSeveralTimes(t *testing.T) {
	running(t, job("early", "0 12 * * *", `before = "90m"`), func(w *world) {
		twice := add("twice", 0)
		twice.New.Schedule = rule.At(monday.Add(time.Minute), monday.Add(2*time.Minute))
		w.edit(twice)
		w.wait(time.Hour)
		w.want("saved", "twice Mar 1 10:01", "twice Mar 1 10:02", "early Mar 1 10:30")
		w.equal("last", []bool{false, true}, []bool{w.firings[0].Last, w.firings[1].Last})
		w.equal("occurrence", monday.Add(2*time.Hour), w.firings[2].Occurrence)
	})
}

func TestTheWallClockIsFollowed(t *testing.T) {
	running(t, job("j", "*/10 * * * *"), func(w *world) {
		fired := func() (times []string) {
			for _, f := range locked(w, func() []Firing { return w.firings }) {
				times = append(times, fmt.Sprint(f.At.Format("15:04 "), f.Missed))
			}
			return times
		}
		w.skew.Store(int64(35 * time.Minute)) // a suspend
		w.wait(tick)
		w.equal("after a suspend", []string{"10:30 2"}, fired())
		w.skew.Store(0)
		w.wait(40 * time.Minute)
		w.equal("after a jump back", []string{"10:30 2", "10:40 0"}, fired())
		w.equal("batches", 2, w.count("due"))
	})
}

func TestFiringHoldsWhileTheClockIsOff(t *testing.T) {
	running(t, job("j", "5 10 * * *"), func(w *world) {
		w.offset.Store(int64(-6 * time.Minute))
		w.replace("# Reminders", "# Read later")
		w.wait(10*time.Minute - tick/2)
		w.want()
		w.equal("reads", 1, w.count("read"))
		w.equal("pulse", true, time.Since(w.Pulse()) <= tick)
		w.offset.Store(int64(4 * time.Minute))
		w.wait(tick)
		w.want("j Mar 1 10:05 late 5m0s")
	})
}

func TestTheJobsOfOthersAreSuspended(t *testing.T) {
	running(t, job("j", "5 10 * * *")+job("removed", "5 10 * * *"), func(w *world) {
		w.set(func() { w.banned = linh })
		w.save(job("j", "5 10 * * *"))
		w.edit(add("new", time.Hour))
		w.wait(10*time.Minute - tick)
		w.want("failed: " + errNotAllowed.Error())
		w.wantJobs("j", "removed")
		w.set(func() { w.banned = "" })
		w.wait(recheckEvery)
		w.want("j Mar 1 10:05 late 5m0s")
	})
}

func TestOneOwnersFileNeverDelaysAnother(t *testing.T) {
	run(t, func(w *world) {
		for i := range 6 {
			w.put(Owner(fmt.Sprint("slow", i)), File{Exists: true})
		}
		w.on(func(ctx context.Context, _ string, owner Owner) error {
			if owner != linh && owner != "" {
				<-ctx.Done()
			}
			return ctx.Err()
		})
		w.start()
		w.equal("reads at once", cap(w.limits.scan), w.count("read"))
		w.wait(slotTimeout)
		w.equal("reads once those have hung", 2*cap(w.limits.scan), w.count("read"))
		w.edit(add("tea", time.Minute))
		w.want("saved")
		w.replace(`Reminder: tea`, `Reminder: coffee`)
		w.wait(time.Minute)
		w.want("coffee Mar 1 10:01")
	})
}

func TestAllThatIsDueIsOneBatchAndRemovalsFollowIt(t *testing.T) {
	run(t, func(w *world) {
		for i := range 20 {
			w.put(Owner(fmt.Sprint("user", i)), File{[]byte(block(job("a", "5 10 1 3 *", once) + job("b", "5 10 1 3 *", once))), monday.Add(-time.Hour), true})
		}
		w.withhold = true
		w.start()
		w.wait(5 * time.Minute)
		w.equal("batches and firings", []int{1, 40}, []int{w.count("due"), len(w.firings)})
		for _, f := range w.firings {
			w.must(w.MarkDelivered(w.t.Context(), f))
			w.wait(time.Second)
		}
		w.equal("writes during the burst", 0, w.count("put"))
		w.wait(removalDelay)
		w.equal("writes and jobs", []int{20, 0}, []int{w.count("put"), w.JobCount()})
	})
}
