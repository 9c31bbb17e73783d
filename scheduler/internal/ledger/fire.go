package ledger

import (
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// Wake returns when Fire next has something to do, if ever.
func (b Book) Wake(blocked map[ID]bool) (time.Time, bool) {
	var first int64
	for _, r := range b.Records {
		at := r.PendingFiring
		if at == 0 && !blocked[r.ID] {
			at = r.Next
		}
		if at != 0 && (first == 0 || at < first) {
			first = at
		}
	}
	return time.Unix(first, 0), first != 0
}

// Blocked returns the jobs whose next firing a waiting edit would take away.
func (b Book) Blocked(waiting []Edit, now time.Time) map[ID]bool {
	if len(waiting) == 0 {
		return nil
	}
	blocked := map[ID]bool{}
	for _, s := range b.overlay(waiting).slots {
		if s.base != nil && len(s.steps) > 0 {
			wanted := s.through(len(s.steps), s.base, b.defaults(), now)
			blocked[s.id] = wanted == nil || wanted.Next != s.base.Next || wanted.State != s.base.State
		}
	}
	return blocked
}

// Fire returns what is due. It returns the same again until Acknowledge is called.
func (b Book) Fire(blocked map[ID]bool, now time.Time) (Book, []Firing) {
	var firings []Firing
	d := b.defaults()
	b = b.update(func(old *Record) *Record {
		due := old.Next != 0 && old.Next <= now.Unix() && !blocked[old.ID]
		if !due && old.PendingFiring == 0 {
			return old
		}
		r, job := *old, old.Job.unpack().WithHolidays(d.holidays)
		timing := r.rule(job, d)
		switch {
		case r.PendingFiring != 0:
		case r.State == Ending:
			r.State, r.Next = Delivered, 0
		default:
			r.advance(timing, job.Schedule, now)
		}
		if r.PendingFiring != 0 {
			at := time.Unix(r.PendingFiring, 0).In(timing.Zone())
			turn := job.TurnsBy(timing)(at)
			firings = append(firings, Firing{
				Owner: b.Owner, ID: r.ID, Job: job.ForTurn(turn), Turn: turn, Rota: job.Rota, At: at, Occurrence: timing.Occurrence(at),
				Missed: int(r.Missed), Last: r.State == Fired, Recovered: r.Recovered,
			})
		}
		return &r
	})
	return b, firings
}

// advance folds all runs up to now into one firing.
func (r *Record) advance(timing rule.Rule, s rule.Schedule, now time.Time) {
	if latest, count := runs(timing, s, time.Unix(r.After, 0), now); count > 0 {
		r.PendingFiring, r.Missed, r.After = latest.Unix(), int32(count-1), latest.Unix()
	}
	r.Next = 0
	if next, fires := timing.Next(time.Unix(r.After, 0)); fires {
		r.Next = next.Unix()
	} else if r.PendingFiring != 0 {
		r.State = Fired
	}
}

// runs counts the firings in a span of time, and returns the latest. It walks
// through one whole day, and skips the days that are like it.
func runs(timing rule.Rule, s rule.Schedule, after, now time.Time) (latest time.Time, count int) {
	type day struct {
		opens  rule.Clock
		length time.Duration // from its first firing to its last
		count  int
	}
	var model day
	alike := len(s.Cron) <= 1 && len(s.Leads())+len(s.Except.Times)+len(s.Moves) == 0
	next, fires := timing.Next(after)
	for days := 0; fires && !next.After(now); days++ {
		first, before := next, count
		date := rule.DateOf(first)
		end := rule.Instant(date.AddDays(1), rule.Clock{}, first.Location())
		plain := end.Sub(rule.Instant(date, rule.Clock{}, first.Location())) == 24*time.Hour
		if last := first.Add(model.length); plain && model.count > 0 && rule.ClockOf(first) == model.opens && !last.After(now) {
			if reached, _ := timing.Next(last.Add(-time.Second)); reached.Equal(last) {
				latest, count = last, count+model.count
				next, fires = timing.Next(last)
				continue
			}
		}
		for ; fires && !next.After(now) && next.Before(end); next, fires = timing.Next(next) {
			latest, count = next, count+1
		}
		if alike && plain && days > 0 { // the first day may be cut short
			model = day{rule.ClockOf(first), latest.Sub(first), count - before}
		}
	}
	return latest, count
}

// Acknowledge records that the Listener has taken the firings of the last Fire.
func (b Book) Acknowledge() Book {
	return b.update(func(old *Record) *Record {
		if old.PendingFiring == 0 {
			return old
		}
		return old.acknowledged()
	})
}

func (r Record) acknowledged() *Record {
	r.PendingFiring, r.Missed, r.Recovered = 0, 0, false
	return &r
}

// MarkDelivered marks the job as delivered, if this was its last firing and it has not
// been given a new schedule since.
func (b Book) MarkDelivered(f Firing) (_ Book, marked bool) {
	i := slices.IndexFunc(b.Records, func(r *Record) bool { return r.ID == f.ID })
	if i < 0 || b.Records[i].State != Fired || b.Records[i].After != f.At.Unix() {
		return b, false
	}
	b.Records = slices.Clone(b.Records)
	b.Records[i] = b.Records[i].acknowledged()
	b.Records[i].State = Delivered
	return b, true
}
