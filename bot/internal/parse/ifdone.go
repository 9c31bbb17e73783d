package parse

import (
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/scheduler/rule"
)

// readIfDone reads "did I take my pills today?". It is nil for a message that asks no such thing.
func (r *parser) readIfDone(d *intent.Draft, now time.Time) *intent.IfDone {
	mayAsk := slices.Contains([]intent.Action{"", intent.Other, intent.List, intent.Done}, d.Action) && !d.HasIntent && !d.When.Exact()
	if !mayAsk || r.match(r.rules.ifDone, 0).isEmpty() {
		return nil
	}
	var cuts []span
	for _, p := range r.findAll(r.rules.ifDoneWord, r.all()) {
		cuts = append(cuts, p.span)
	}
	q, today := &intent.IfDone{}, rule.DateOf(now)
	for _, g := range r.timesIn(r.all(), now) {
		day, last, doubt := g.spec.Dates(now)
		if day.Compare(today) > 0 && g.spec.Recurs() { // "on Monday" is the last one
			day = day.AddDays(-7)
			last = last.AddDays(-7)
		}
		if doubt == nil && day == last && day.Compare(today) <= 0 && g.spec.HasDay() {
			q.Day = day
		}
	}
	past := r.find(r.rules.daysAgo, r.all())
	if ago, ok := past.fact(tagDaysAgo); ok {
		q.Day, cuts = today.AddDays(-ago.Value), append(cuts, past.span)
	}
	q.Words = r.nameIn(without(r.all(), cuts), now)
	return q
}
