package deliver

import (
	"context"
	"strconv"
	"time"

	"tickler/bot/internal/outbox"
	"tickler/nextcloud"
)

// maxNags is how often one firing is posted at most.
const maxNags = 10

func (p payload) nags() bool { return p.awaitsDone() && p.Firing.Job.Nag > 0 }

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

// Nagging reports whether a job's last firing is still being repeated.
func (c *Courier) Nagging(s Subject) bool {
	return c.Outbox.HasTopic(topic(nagKind, s.Owner, s.ID))
}

// StopNagging ends the repeats of a job's last firing.
func (c *Courier) StopNagging(ctx context.Context, s Subject) error {
	return c.Outbox.Withdraw(ctx, topic(nagKind, s.Owner, s.ID)+payload{To: s.To}.part())
}
