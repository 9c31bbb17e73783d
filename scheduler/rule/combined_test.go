package rule

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// diary works a schedule out as a person would: one day after another, and one key after another.
// It takes the holidays and the lunar dates from the package, and nothing else that it tests.
type diary struct {
	Schedule
	zone *time.Location
}

func (d diary) isWorking(day Date) bool {
	return day.Weekday() != time.Saturday && day.Weekday() != time.Sunday && !d.Holidays.workdays().isHoliday(day.number())
}

func (d diary) add(day Date, s Span, sign int) Date {
	switch s.Unit {
	case WorkingDays:
		for left := s.Count; left > 0; {
			if day = day.AddDays(sign); d.isWorking(day) {
				left--
			}
		}
		return day
	case Months:
		return day.AddMonths(sign * s.Count)
	case Weeks:
		return day.AddDays(7 * sign * s.Count)
	}
	return day.AddDays(sign * s.Count)
}

// place says which day of its month a day is, from the front and from the back, among those that count.
func (d diary) place(day Date, counts func(Date) bool) (front, back int) {
	month := func(day Date) LunarDate {
		if !d.Lunar {
			return LunarDate{Month: int(day.Month)}
		}
		l := day.Lunar()
		return LunarDate{Month: l.Month, Leap: l.Leap}
	}
	walk := func(step int) (n int) {
		for other := day; month(other) == month(day); other = other.AddDays(step) {
			if counts(other) {
				n++
			}
		}
		return n
	}
	return walk(-1), walk(1)
}

func (d diary) matches(p Pattern, day Date) bool {
	counts := func(other Date) bool { return !d.Working || d.isWorking(other) }
	if !counts(day) || p.EveryDay() || p.Weekdays.Has(int(day.Weekday())) {
		return counts(day)
	}
	for _, nth := range p.Nth {
		if nth.Weekday == day.Weekday() {
			front, back := d.place(day, func(other Date) bool { return other.Weekday() == nth.Weekday })
			return nth.N == front || nth.N == -back
		}
	}
	if p.namesWeekdays() {
		return false
	}
	front, back := d.place(day, counts)
	return p.Days.Has(front) || p.LastDay && back == 1 || p.BeforeLast.Has(back-1)
}

// times is step 1, from the start.
func (d diary) times(last Date) (times []Local) {
	if !d.Every.IsZero() {
		first := d.Start.Date
		if !d.AfterDone.IsZero() {
			first = d.add(d.Done.Date, d.AfterDone, 1)
		}
		for n, day := 1, first; day.Compare(last) <= 0; n++ {
			times = append(times, Local{day, d.Start.Clock, true})
			day = d.add(first, Span{n * d.Every.Count, d.Every.Unit}, 1)
		}
		return times
	}
	var patterns []Pattern
	for _, expr := range d.Cron {
		patterns = append(patterns, must(ParseCron(expr)))
	}
	for day := d.Start.Date.AddDays(-14); day.Compare(last) <= 0; day = day.AddDays(1) { // earlier days may shift past the start
		for _, p := range patterns {
			if d.matches(p, day) {
				for _, hour := range p.Hours.Values() {
					times = append(times, Local{day, Clock{hour, p.Minutes.lowest(), 0}, true})
				}
			}
		}
	}
	return times
}

// period counts the lengths that have ended between two days, which may be a negative number.
func period(first, day Date, lengths []Span) int {
	passed := day.number() - first.number()
	switch lengths[0].Unit {
	case Weeks:
		monday := func(d Date) int { return d.number() - (int(d.Weekday())+6)%7 }
		passed = (monday(day) - monday(first)) / 7
	case Months:
		passed = 12*(day.Year-first.Year) + int(day.Month-first.Month)
	}
	n := 0
	for ; passed < 0; passed += lengths[mod(n, len(lengths))].Count {
		n--
	}
	for ; passed >= lengths[mod(n, len(lengths))].Count; n++ {
		passed -= lengths[mod(n, len(lengths))].Count
	}
	return n
}

func (d diary) instant(l Local) int64 { return Instant(l.Date, l.Clock, d.zone).Unix() }

// series is steps 1 to 3. It is nil if the cycle has no first day.
func (d diary) series(last Date) (series []int64) {
	times := slices.DeleteFunc(d.times(last), func(l Local) bool {
		_, week := l.Date.midnight().ISOWeek()
		return d.Weeks != 0 && !d.Weeks.Has(week)
	})
	start := d.instant(d.Start)
	first := slices.IndexFunc(times, func(l Local) bool { return d.instant(l) >= start })
	for _, l := range times {
		if !d.Cycle.IsZero() && (first < 0 || period(times[first].Date, l.Date, []Span{d.Cycle.On, d.Cycle.Off})%2 != 0) {
			continue
		}
		isStep := !d.Every.IsZero() && d.instant(l) >= start
		for d.Shift != "" && !d.isWorking(l.Date) {
			l.Date = l.Date.AddDays(map[Shift]int{Earlier: -1, Later: 1}[d.Shift])
		}
		if at := d.instant(l); at >= start || isStep {
			series = append(series, at)
		}
	}
	slices.Sort(series)
	return slices.Compact(series)
}

func (d diary) skipsDate(day Date) bool {
	return slices.Contains(d.Skip, day) ||
		slices.ContainsFunc(d.Except.Ranges, func(r Range) bool { return r.From.Compare(day) <= 0 && day.Compare(r.Until) <= 0 })
}

type diaryRun struct {
	occurrence int64
	turn       int
	skipped    bool
}

// plan is steps 4 and 5, but for single runs.
func (d diary) plan(last Date) map[int64]diaryRun {
	runs, series := map[int64]diaryRun{}, d.series(last)
	local := func(instant int64) Local { return LocalOf(time.Unix(instant, 0).In(d.zone)) }
	for turn, occurrence := range series {
		day, e := local(occurrence).Date, d.Except
		if !d.Until.IsZero() && day.Compare(d.Until.Date) > 0 || !d.AfterDone.IsZero() && day.Compare(d.add(d.Done.Date, d.AfterDone, 1)) < 0 {
			continue
		}
		if len(d.TurnLengths) > 0 {
			turn = period(local(series[0]).Date, day, d.TurnLengths)
		}
		skipped := d.skipsDate(day) || e.Weekdays.Has(int(day.Weekday())) || e.Months.Has(int(day.Month)) ||
			e.Holidays && d.Holidays.workdays().isHoliday(day.number())
		leads := d.Leads()
		if leads == nil {
			leads = []Lead{{}}
		}
		for _, lead := range leads {
			at := occurrence - int64(lead.Span.Duration().Seconds())
			if l := (Local{d.add(day, lead.Span, -1), lead.Clock, true}); lead.HasClock {
				at = d.instant(l)
			} else if l.Clock = local(occurrence).Clock; !lead.Span.Elapsed() {
				at = d.instant(l)
			}
			if nearer, taken := runs[at]; !taken || nearer.skipped && !skipped {
				runs[at] = diaryRun{occurrence, turn, skipped}
			}
		}
	}
	return runs
}

func drawSome[T any](t *rapid.T, label string, among ...T) (some T) {
	if rapid.IntRange(0, 2).Draw(t, "with "+label) == 0 {
		some = rapid.SampledFrom(among).Draw(t, label)
	}
	return some
}

func drawCombination(t *rapid.T, newYear Date) Schedule {
	day := func(label string, from, to int) Date { return newYear.AddDays(rapid.IntRange(from, to).Draw(t, label)) }
	clock := rapid.SampledFrom([]Clock{{Hour: 0}, {Hour: 1, Minute: 30}, {Hour: 2, Minute: 30}, {Hour: 9}, {Hour: 23, Minute: 45}})
	s := Schedule{Start: Local{day("start", -40, 20), clock.Draw(t, "clock"), true}}
	if s.Every = drawSome(t, "every", span("1d"), span("3d"), span("2w"), span("1mo"), span("1wd"), span("4wd")); s.Every.IsZero() {
		for range rapid.IntRange(1, 2).Draw(t, "expressions") {
			at := clock.Draw(t, "time")
			s.Cron = append(s.Cron, fmt.Sprintf("%d %d%s %s", at.Minute, at.Hour, drawSome(t, "second time", ",14"), rapid.SampledFrom([]string{
				"* * *", "* * 1-5", "* * 2,5", "* * 0", "1 * *", "3,15 * *", "L * *", "L-2,L-1,L * *", "* * 5#-2", "* * 0#1", "* * L6",
			}).Draw(t, "days")))
		}
		calendar := drawSome(t, "calendar", "lunar", "working")
		s.Lunar, s.Working = calendar == "lunar", calendar == "working"
	}
	s.Holidays = drawSome[Region](t, "holidays", "DE-BY", "GB", "US", "VN")
	s.Weeks = drawSome(t, "weeks", OddWeeks, EvenWeeks, SetOf(1, 13, 14, 43, 53))
	s.Cycle = drawSome(t, "cycle", Cycle{span("21d"), span("7d")}, Cycle{span("3d"), span("2d")}, Cycle{span("1w"), span("1w")}, Cycle{span("2mo"), span("1mo")})
	s.Shift = drawSome(t, "shift", Earlier, Later)
	s.Until = drawSome(t, "until", Local{Date: day("last", 200, 400)})
	s.PausedUntil = drawSome(t, "pause", Local{Date: day("resumes", 0, 100)})
	s.Skip = drawSome(t, "dates", []Date{day("date", 0, 400), day("date", 0, 400)})
	away := day("away", 0, 400)
	s.Except = Except{
		Ranges: drawSome(t, "range", []Range{{away, away.AddDays(16)}}), Holidays: drawSome(t, "no holidays", true),
		Weekdays: drawSome(t, "weekdays", SetOf(5), SetOf(0, 6)), Months: drawSome(t, "months", SetOf(2, 3), SetOf(8)),
	}
	if s.AfterDone = drawSome(t, "after done", span("3d"), span("2wd"), span("1mo")); !s.AfterDone.IsZero() {
		s.Done = Local{day("done", 21, 100), Clock{Hour: 18}, true}
	}
	s.TurnLengths = drawSome(t, "turn lengths", []Span{span("3d"), span("5d")}, []Span{span("1w")}, []Span{span("1mo")})
	leads := rapid.SliceOfN(rapid.SampledFrom([]string{"0", "2h", "1d", "1w", "1mo", "2wd", "1d at 20:00", "0d at 02:30"}), 0, 3).Draw(t, "before")
	for _, lead := range leads {
		s.Warnings = append(s.Warnings, must(ParseLead(lead)))
	}
	return s.WithLeads(s.Warnings...)
}

// 2026 and 2032 have 53 weeks. Each stretch is a year and five weeks, so it has both clock changes.
func TestAnyKeysTogetherAgreeWithADiary(t *testing.T) {
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		newYear := Date{rapid.SampledFrom([]int{2026, 2026, 2027, 2032}).Draw(t, "year"), time.January, 1}
		d := diary{drawCombination(t, newYear), zoneOf(rapid.SampledFrom(testZones[:5]).Draw(t, "zone"))}
		from, to := Instant(newYear, Clock{}, d.zone), Instant(newYear.AddDays(400), Clock{}, d.zone)
		runs := d.plan(newYear.AddDays(450))
		maps.DeleteFunc(runs, func(_ int64, r diaryRun) bool { return r.skipped })
		if times := slices.Sorted(maps.Keys(runs)); len(times) > 2 && len(d.Leads()) < 2 && rapid.Bool().Draw(t, "single runs") {
			picked := rapid.Permutation(times[:min(len(times), 40)]).Draw(t, "picked")
			d.skipAndMove(runs, picked[0], picked[1])
		}

		var want, got []string
		describe := func(at, occurrence int64, turn int) string {
			return fmt.Sprint(time.Unix(at, 0).In(d.zone), " for ", time.Unix(occurrence, 0).In(d.zone), ", turn ", turn)
		}
		for _, at := range slices.Sorted(maps.Keys(runs)) {
			if at > from.Unix() && at <= to.Unix() && (d.PausedUntil.IsZero() || at >= d.instant(d.PausedUntil)) {
				want = append(want, describe(at, runs[at].occurrence, runs[at].turn))
			}
		}
		r, err := New(d.Schedule, d.zone, from)
		turnOf := r.Turns()
		for at, fires := r.Next(from); fires && !at.After(to); at, fires = r.Next(at) {
			got = append(got, describe(at.Unix(), r.Occurrence(at).Unix(), turnOf(at)))
		}
		for i := range max(len(got), len(want)) {
			if i >= len(got) || i >= len(want) || got[i] != want[i] {
				t.Fatalf("%+v (error %v), from run %d:\n got %q\nwant %q", d.Schedule, err, i, got[i:min(i+2, len(got))], want[i:min(i+2, len(want))])
			}
		}
		compared += len(want)
	})
	if compared < 5000 {
		t.Errorf("only %d runs were compared", compared)
	}
}

// skipAndMove leaves out one run, and puts another off by a day and seven minutes.
func (d *diary) skipAndMove(runs map[int64]diaryRun, skipped, moved int64) {
	local := func(instant int64) Local { return LocalOf(time.Unix(instant, 0).In(d.zone)) }
	if d.instant(local(skipped)) != skipped || d.instant(local(moved)) != moved {
		return // a file cannot name the second of a repeated time
	}
	to := local(moved + secondsPerDay + 7*60)
	run := runs[moved]
	if r, err := New(d.Schedule, d.zone, time.Unix(moved-1, 0)); run.occurrence != moved && (err != nil || r.Occurs(local(moved))) {
		return // the time names another occurrence, and not this warning
	}
	d.Except.Times, d.Moves = []Local{local(skipped)}, []Move{{local(moved), to}}
	if run.occurrence == moved {
		run.occurrence = d.instant(to)
		if leads := d.Leads(); len(leads) > 0 && leads[0].HasClock {
			to.Clock = leads[0].Clock
		}
	}
	delete(runs, skipped)
	if delete(runs, moved); !d.skipsDate(local(run.occurrence).Date) {
		runs[d.instant(to)] = run
	}
}

func TestAnchoringChangesNoRunAndNoTurn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		since := drawMoment(t)
		s := drawCombination(t, DateOf(since))
		if s.Start = (Local{}); s.Every.Unit == Months && since.Day() > 28 {
			t.Skip("a start in a short month has lost the day")
		}
		anchored, later := s.Anchored(since.Location(), since), since.AddDate(0, 2, 0)
		before, err := New(s, since.Location(), since)
		after, anchoredErr := New(anchored, since.Location(), later) // as with a new database
		if err != nil || anchoredErr != nil {
			t.Skip(err, anchoredErr)
		}
		turnBefore, turnAfter := before.Turns(), after.Turns()
		want, got := before.Upcoming(later, 10), after.Upcoming(later, 10)
		if !slices.EqualFunc(got, want, func(a, b time.Time) bool { return a.Equal(b) && turnAfter(a) == turnBefore(b) }) {
			t.Fatalf("%+v from %v, with start %v:\n got %v\nwant %v", s, since, anchored.Start, got, want)
		}
	})
}
