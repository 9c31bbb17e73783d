package parse_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/turn"
	"tickler/bot/internal/when"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

var update = flag.Bool("update", false, "write the results into testdata, to be read in the diff")

// TestCases runs testdata/*.txt. A line is "message → result". Earlier messages of
// the conversation come before it, each followed by " ⏎ ". A line "@ TIME ZONE" sets
// the time; a message that starts with "↩" replies to a delivered reminder. " ‖ "
// stands between the results of several requests.
func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var now time.Time
		lines := strings.Split(string(content), "\n")
		for i, line := range lines {
			if setting, ok := strings.CutPrefix(line, "@ "); ok {
				local, zone, _ := strings.Cut(setting, " ")
				now = at(t, local, zone)
			} else if line != "" && !strings.HasPrefix(line, "# ") {
				said, want, _ := strings.Cut(line, " → ")
				got := converse(t, strings.Split(said, " ⏎ "), now)
				if lines[i] = said + " → " + got; got != want && !*update {
					t.Errorf("%s:%d: %s\n got %s\nwant %s", file, i+1, said, got, want)
				}
			}
		}
		if *update {
			if err := os.WriteFile(file, []byte(strings.Join(lines, "\n")), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func at(t testing.TB, local, zone string) time.Time {
	t.Helper()
	location, err := rule.LoadZone(zone)
	if err != nil {
		t.Fatal(err)
	}
	moment, err := time.ParseInLocation("2006-01-02T15:04", local, location)
	if err != nil {
		t.Fatal(err)
	}
	return moment
}

// converse describes the last request. The state goes through JSON, as in the bot,
// and a Change is applied to the last reminder that was set.
func converse(t *testing.T, messages []string, now time.Time) (result string) {
	chat := turn.NewPreview(now)
	var last rule.Schedule
	for _, text := range messages {
		text, reply := strings.CutPrefix(text, "↩ ")
		m := dialog.Message{Text: strings.ReplaceAll(text, `\n`, "\n")}
		if reply {
			m.About = &deliver.Subject{Owner: "me", Fired: &scheduler.Firing{Job: scheduler.Job{Talk: true, Room: "preview"}}}
		}
		wasOptional := chat.State.Pending.Question.Optional
		d := chat.Say(m)
		req := d.Request
		if req.Retimes && !last.Equal(rule.Schedule{}) {
			if req.Schedule, req.Question = req.Retime(last, firings(t, last, now, 1)[0], when.Setting{Now: now}); req.Question != nil {
				req.Schedule = rule.Schedule{}
			}
		}
		if !req.Schedule.Equal(rule.Schedule{}) {
			last = req.Schedule
		}
		stored, err := json.Marshal(chat.State)
		if chat.State = (dialog.State{}); err != nil || json.Unmarshal(stored, &chat.State) != nil {
			t.Fatalf("the state does not survive JSON: %s, %v", stored, err)
		}
		if result = describe(t, req, now); wasOptional && d.Fit != intent.NoAnswer && req.Action != intent.Other {
			result += " completes"
		}
		if len(d.Parts) > 1 {
			var parts []string
			for _, part := range d.Parts {
				parts = append(parts, describe(t, part, now))
			}
			result = strings.Join(parts, " ‖ ")
		}
		if d.Fit == intent.OnlyAnswer {
			result += " answers"
		}
	}
	return result
}

// understand reads a message that stands alone.
func understand(text string, now time.Time) intent.Request {
	return intent.NewThread(parse.Read(text, parse.Situation{Now: now}), intent.Context{}).Request()
}

func firings(t rapid.TB, s rule.Schedule, now time.Time, n int) []time.Time {
	t.Helper()
	r, err := rule.New(s, now.Location(), now)
	if err != nil {
		t.Fatalf("%+v cannot be stored: %v", s, err)
	}
	return r.Upcoming(now, n)
}

var reasons = map[when.Reason]string{
	when.NoTime: "when", when.NoClock: "clock", when.NoDay: "day", when.NoEvent: "event", when.Unread: "unread", when.Past: "past",
	when.Impossible: "impossible", when.Conflict: "conflict", when.WhichHalf: "half", when.WhichDate: "date", when.WhichMark: "mark",
	when.WhichMonth: "month", when.WhichCalendar: "calendar", when.WhichZone: "zone", when.Several: "several", when.TooOften: "often",
	when.Unstorable: "unstorable", when.TooLong: "long",
}

// describe shows all that is not a default.
func describe(t *testing.T, r intent.Request, now time.Time) string {
	words := []string{string(r.Action)}
	add := func(shown bool, format string, values ...any) {
		if shown {
			words = append(words, fmt.Sprintf(format, values...))
		}
	}
	add(r.Remark != "", "%s", r.Remark)
	add(r.Title != "", "%q", r.Title)
	if s := r.Schedule; s.Once {
		for _, f := range firings(t, s, now, 5) {
			add(true, "%s", strings.TrimSuffix(strings.TrimPrefix(f.In(now.Location()).Format("2006-01-02T15:04:05"), now.Format("2006-")), ":00"))
		}
	} else if !s.Equal(rule.Schedule{}) {
		add(r.Recurrence != "", "%s", r.Recurrence)
		add(len(s.Cron) > 0, "[%s]", strings.Join(s.Cron, "; "))
		add(s.Every != rule.Span{}, "every=%s", s.Every)
		add(s.Start != rule.Local{}, "start=%s", s.Start)
		add(s.Until != rule.Local{}, "until=%s", s.Until)
		add(len(s.Skip) > 0, "skip=%v", s.Skip)
		add(s.Working, "working")
		add(s.Weeks != 0, "weeks=%v", s.Weeks.Values()[:min(s.Weeks.Len(), 4)])
		add(!s.Cycle.IsZero(), "cycle=%q", s.Cycle)
		add(s.Shift != "", "shift=%s", s.Shift)
		add(!s.Except.IsZero(), "except=%v", rule.Schedule{Except: s.Except}.SkipItems())
		add(s.Holidays != "", "holidays=%s", s.Holidays)
		add(len(s.Leads()) > 0, "before=%s", strings.Trim(fmt.Sprint(s.Leads()), "[]"))
		add(!s.AfterDone.IsZero(), "after_done=%s", s.AfterDone)
		add(len(s.TurnLengths) > 0, "turn_length=%v", s.TurnLengths)
		add(s.Zone != "", "zone=%s", s.Zone)
	}
	if q := r.Question; q != nil && !q.Optional {
		add(true, "?%s", map[bool]string{true: "title", false: cmp.Or(reasons[q.Reason], string(q.Reason))}[q.About == intent.MissingTitle])
		add(!q.Date.IsZero(), "%s", q.Date)
		add(q.Reason == when.Leftover, "<%s>", q.Words)
	}
	add(r.Lunar, "lunar")
	add(r.ShortMonth, "short")
	add(r.Priority != "" && r.Priority != intent.Medium, "%s", r.Priority)
	add(r.Target != "" && r.Target != intent.Talk, "%s", r.Target)
	add(r.Set.TwelveHour, "clock=12h")
	add(r.Set.TwentyFourHour, "clock=24h")
	if r.Set.Snooze != nil {
		add(true, "snooze=%s", *r.Set.Snooze)
	}
	add(r.Mode == intent.ModeExecute || r.Mode == intent.ModeAgenda || r.Mode != "" && r.Action == intent.Change, "%s", r.Mode)
	add(r.Note != "", "note=%q", r.Note)
	add(r.Nag != 0, "nag=%v", r.Nag)
	add(r.Fields != nil, "%s", r.JSON(time.Time{}))
	add(len(r.For.Names) > 0, "for=%q", r.For.Names)
	add(r.For.Speaker, "+me")
	add(r.Turns.Rota, "rota")
	add(len(r.Turns.Texts) > 0, "turns=%q", r.Turns.Texts)
	add(r.For.Everyone, "everyone")
	add(r.For.Room != "", "room=%s", r.For.Room)
	add(r.For.Changes && r.For.Instead, "instead")
	add(len(r.For.Without) > 0, "without=%q", r.For.Without)
	add(r.For.WithoutSpeaker, "-me")
	add(r.Set.ShowInCalendar != "", "show_in_calendar=%s", r.Set.ShowInCalendar)
	add(r.Set.Refuses, "refuses")
	add(r.Set.Accepts, "accepts")
	add(len(r.Ref.Numbers) > 0, "#%v", r.Ref.Numbers)
	add(r.Ref.Name.Text != "", "<%s>", r.Ref.Name.Text)
	add(!r.Ref.Day.IsZero(), "on=%s", r.Ref.Day)
	add(r.Ref.Clock != nil, "at=%v", r.Ref.Clock)
	add(r.Ref.Weekdays != 0, "weekdays=%v", r.Ref.Weekdays.Values())
	add(r.Ref.All, "all")
	add(r.Ref.It, "it")
	add(r.Ref.Tasks, "tasks")
	add(!r.From.IsZero(), "%s..%s", r.From, r.Until)
	for _, s := range r.Days {
		add(true, "%s..%s", s.From, s.Until)
	}
	add(r.Resumes != rule.Local{}, "resumes=%s", r.Resumes)
	add(r.Set.Zone != "", "zone=%s", r.Set.Zone)
	add(r.Set.UnknownZone != "", "unknown=%s", r.Set.UnknownZone)
	add(r.Set.Holidays != "", "holidays=%s", r.Set.Holidays)
	add(r.Set.Language != "", "language=%s", r.Set.Language)
	add(r.Set.DefaultTime != nil, "default=%v", r.Set.DefaultTime)
	return strings.Join(words, " ")
}
