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
	item.Topic, item.Group, item.NotBefore = topic(followUpKind, f.Owner, f.ID), p.Group, time.Now().Add(f.Job.Nag)
	item.Kind = followUpKind
	return []outbox.Item{item}
}

// refresh gives a nag its job's present words and addressees. It reports false for a job that
// was cancelled, paused or moved since it fired.
func (c *Courier) refresh(f *scheduler.Firing) bool {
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
	return c.Outbox.HasTopic(topic(followUpKind, s.Owner, s.ID))
}

// StopNagging ends those repeats.
func (c *Courier) StopNagging(ctx context.Context, s Subject) error {
	return c.Outbox.Withdraw(ctx, topic(followUpKind, s.Owner, s.ID))
}
