package deliver

import (
	"context"
	"strconv"
	"time"

	"tickler/bot/internal/outbox"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// maxNags is how often one firing is posted at most.
const maxNags = 10

func (p payload) nags() bool {
	return p.Firing != nil && p.Firing.Job.Nag > 0 && p.Answer == "" && p.Text == ""
}

// nextNag returns the nag to follow a post, if any. Its topic makes it replace the nags of the
// series' previous run.
func (c *Courier) nextNag(a attempt) []outbox.Item {
	if !a.nags() || a.Nag+1 >= maxNags {
		return nil
	}
	f, p := a.Firing, a.payload
	p.Nag++
	item := c.talkItem(key(f.Key(), "nag", strconv.Itoa(p.Nag)+p.part()), nextcloud.UserID(f.Owner), p)
	item.Topic, item.Group, item.NotBefore = topic(nagKind, f.Owner, f.ID)+p.part(), a.Group, time.Now().Add(f.Job.Nag)
	item.Kind = nagKind
	return []outbox.Item{item}
}

// updateNag gives a nag its job's present words and addressees. It reports false for a job that
// was cancelled, paused or moved since it fired.
func (c *Courier) updateNag(f *scheduler.Firing) bool {
	for _, e := range c.Scheduler.Jobs(f.Owner) {
		if e.ID == f.ID {
			f.Job.Text, f.Job.Note, f.Job.Addressees = e.Job.Text, e.Job.Note, e.Job.Addressees
			return !e.Job.Disabled && e.Job.Nag > 0 && (e.Fired || !f.Last)
		}
	}
	return false
}

// Nagging reports whether a job's last firing is still being repeated.
func (c *Courier) Nagging(s Subject) bool {
	return c.Outbox.HasTopic(topic(nagKind, s.Owner, s.ID))
}

// StopNagging ends the repeats of a job's last firing.
func (c *Courier) StopNagging(ctx context.Context, s Subject) error {
	return c.Outbox.Withdraw(ctx, topic(nagKind, s.Owner, s.ID))
}
