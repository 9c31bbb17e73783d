package deliver

import (
	"context"
	"slices"
	"strconv"
	"time"

	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/outbox"
)

// maxNags is how often one firing is posted at most.
const maxNags = 10

func (l letter) nags() bool { return l.Firing != nil && l.Firing.Job.Nag > 0 && l.Answer == "" }

// nextNag follows a posted letter. Its topic makes it replace the nags of the
// series' previous run.
func (c *Courier) nextNag(p parcel) []outbox.Item {
	if !p.nags() || p.Nag+1 >= maxNags {
		return nil
	}
	f, l := p.Firing, p.letter
	l.Nag++
	item := c.talkItem(key(f.Key(), "nag", strconv.Itoa(l.Nag)), nextcloud.UserID(f.Owner), l)
	item.Topic, item.Group, item.NotBefore = topic("nag", f.Owner, f.ID), p.Group, time.Now().Add(f.Job.Nag)
	return []outbox.Item{item}
}

// stillWanted reports false for a job that was cancelled, paused or moved since it fired.
func (c *Courier) stillWanted(f scheduler.Firing) bool {
	return slices.ContainsFunc(c.Scheduler.Jobs(f.Owner), func(e scheduler.Entry) bool {
		return e.ID == f.ID && !e.Job.Disabled && e.Job.Nag > 0 && (e.Fired || !f.Last)
	})
}

// Nagging reports whether a job's last firing is still being repeated.
func (c *Courier) Nagging(s Subject) bool { return c.Outbox.Has(topic("nag", s.Owner, s.ID)) }

// StopNagging ends those repeats.
func (c *Courier) StopNagging(ctx context.Context, s Subject) error {
	return c.Outbox.Withdraw(ctx, topic("nag", s.Owner, s.ID))
}
