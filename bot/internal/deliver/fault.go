package deliver

import (
	"context"
	"time"

	"tickler/bot/internal/outbox"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

// faultGroup marks the posts that tell of a fault. Their own faults are not
// told, or there would be no end to them.
const faultGroup = "fault"

// ReportFault tells the owner of an item of any kind, in private, that it was
// set aside. Items that were queued within one minute share a message.
func (c *Courier) ReportFault(ctx context.Context, r outbox.Record) error {
	if r.Owner == "" || r.Group == faultGroup {
		return nil
	}
	owner := nextcloud.UserID(r.Owner)
	text := c.People.Voice(ctx, owner, time.UTC).Render(wording.InternalError)
	item := c.talkItem(key(faultGroup, r.Owner, r.Added.UTC().Format("2006-01-02T15:04")), owner, payload{Text: text})
	item.Group, item.Urgent = faultGroup, true
	if err := c.Outbox.Add(ctx, item); err != nil {
		return err
	}
	for _, d := range Deliveries([]outbox.Record{r}) {
		c.Observe(d)
	}
	return nil
}
