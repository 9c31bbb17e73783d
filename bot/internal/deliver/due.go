package deliver

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"tickler/bot/internal/outbox"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

const (
	// hourlyCap is how many reminders of one owner are sent singly in an hour.
	hourlyCap = 500
	// Those past the cap are gathered, and listed in a message this often.
	excessEvery    = 5 * time.Minute
	excessMaxBytes = 30_000
	// perCommit lets the first posts of a burst leave while the rest is being queued.
	perCommit = 100
)

// Due queues the deliveries of firings. A firing that it has had before is ignored.
func (c *Courier) Due(ctx context.Context, firings []scheduler.Firing) error {
	single := map[scheduler.Owner]int{}
	for some := range slices.Chunk(firings, perCommit) {
		var items []outbox.Item
		for _, f := range some {
			withinCap := c.allowance(f.Owner).Tokens() >= float64(single[f.Owner]+1)
			if withinCap {
				single[f.Owner]++
			}
			items = append(items, c.itemsOf(f, withinCap)...)
		}
		if err := c.Outbox.Add(ctx, items...); err != nil {
			return err
		}
	}
	// Counted only now, or the retries on a full disk would use up the cap.
	for owner, count := range single {
		c.allowance(owner).ReserveN(time.Now(), count)
	}
	return nil
}

// itemsOf returns all that a firing brings to the outbox, which must share a commit.
func (c *Courier) itemsOf(f scheduler.Firing, withinCap bool) []outbox.Item {
	group, items := f.Key(), c.firstItems(f)
	if len(items) > 0 && !withinCap {
		group, items = "excess/"+string(f.Owner), items[:1]
		items[0].Kind, items[0].Lane, items[0].Doubt = excessKind, string(f.Owner), time.Time{}
		items[0].NotBefore = time.Now().Truncate(excessEvery).Add(excessEvery)
	}
	for i := range items {
		// By the topic, runs that pile up during an outage become one.
		items[i].Group, items[i].Count, items[i].Topic = group, f.Missed+1, topic(items[i].Kind, f.Owner, f.ID)
	}
	if !f.Last {
		return items
	}
	return append(items, outbox.Item{
		Key: key(f.Key(), "spent"), Kind: spentKind, Lane: string(f.Owner), Owner: string(f.Owner),
		Payload: letter{Firing: &f}.seal(), Group: group, Closing: true,
	})
}

func (c *Courier) firstItems(f scheduler.Firing) []outbox.Item {
	l := letter{Room: nextcloud.RoomToken(f.Job.Room), Firing: &f}
	if f.Job.Execute && c.MayExecute(f.Owner) {
		return []outbox.Item{ownItem(assistantKind, l)}
	}
	return c.destinations(l)
}

// destinations returns an item for each target of a letter's job.
func (c *Courier) destinations(l letter) (items []outbox.Item) {
	f := l.Firing
	if f.Job.Talk || f.Job.Email && f.Job.Nag > 0 { // only Talk can hear "done"
		item := c.talkItem(key(f.Key(), string(talkKind)), nextcloud.UserID(f.Owner), l)
		if f.Recovered {
			item.Doubt = f.At
		}
		items = append(items, item)
	}
	if f.Job.Email {
		items = append(items, ownItem(emailKind, l))
	}
	return items
}

// ownItem returns an item in the owner's own lane.
func ownItem(kind outbox.Kind, l letter) outbox.Item {
	owner := string(l.Firing.Owner)
	return outbox.Item{Key: key(l.Firing.Key(), string(kind)), Kind: kind, Lane: owner, Owner: owner, Payload: l.seal()}
}

func topic(kind outbox.Kind, owner scheduler.Owner, id scheduler.ID) string {
	return key(string(kind), string(owner), string(id))
}

var firstKinds = []outbox.Kind{talkKind, emailKind, assistantKind, excessKind}

// Sending reports whether a job has fired and is yet to arrive.
func (c *Courier) Sending(s Subject) bool {
	return slices.ContainsFunc(firstKinds, func(kind outbox.Kind) bool { return c.Outbox.HasTopic(topic(kind, s.Owner, s.ID)) })
}

// Recall stops those deliveries.
func (c *Courier) Recall(ctx context.Context, s Subject) (err error) {
	for _, kind := range firstKinds {
		err = errors.Join(err, c.Outbox.Withdraw(ctx, topic(kind, s.Owner, s.ID)))
	}
	return err
}

func (c *Courier) allowance(owner scheduler.Owner) *rate.Limiter {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.allowances == nil {
		c.allowances = map[scheduler.Owner]*rate.Limiter{}
	}
	if c.allowances[owner] == nil {
		c.allowances[owner] = rate.NewLimiter(rate.Every(time.Hour/hourlyCap), hourlyCap)
	}
	return c.allowances[owner]
}

// mergeExcess turns an owner's reminders past the cap into one list.
func (c *Courier) mergeExcess(ctx context.Context, p parcel) (outbox.Result, error) {
	waiting, err := c.Outbox.WaitingIn(ctx, excessKind, p.Lane)
	if err != nil {
		return outbox.Result{}, err
	}
	voice := c.voice(ctx, p)
	var list strings.Builder
	list.WriteString(nextcloud.Mention(p.owner()) + " " + voice.Say(wording.OverCap, wording.Number(hourlyCap)))
	result := outbox.Result{Outcome: outbox.Merged}
	for _, r := range waiting {
		if list.Len() > excessMaxBytes && r.Key != p.Key {
			continue
		}
		var l letter
		if err := json.Unmarshal(r.Payload, &l); err != nil {
			return outbox.Result{}, err
		}
		list.WriteString("\n- " + voice.Title(l.Firing.Job.Text))
		if r.Count > 1 {
			list.WriteString(" ×" + wording.Number(r.Count))
		}
		result.Merged = append(result.Merged, r.Key)
	}
	result.Then = []outbox.Item{c.instead(p, letter{Text: list.String()})}
	return result, nil
}

// removeSpent runs once every delivery of a job's last firing has ended.
func (c *Courier) removeSpent(ctx context.Context, p parcel) (outbox.Result, error) {
	return outbox.Result{Outcome: outbox.Done}, c.Scheduler.MarkDelivered(ctx, *p.Firing)
}

// voice is how to speak to a parcel's owner.
func (c *Courier) voice(ctx context.Context, p parcel) wording.Voice {
	zone := time.UTC
	if p.Firing != nil {
		zone = p.Firing.At.Location()
	}
	return c.People.Voice(ctx, p.owner(), zone)
}
