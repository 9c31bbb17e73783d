package deliver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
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
			if len(f.Job.Tell) > 0 && c.warnsAgain(ctx, f) {
				f.Job.Tell = nil
			}
			withinCap := c.limiter(f.Owner).Tokens() >= float64(single[f.Owner]+posts(f.Job))
			if withinCap {
				single[f.Owner] += posts(f.Job)
			}
			items = append(items, c.itemsOf(f, withinCap)...)
		}
		if err := c.Outbox.Add(ctx, items...); err != nil {
			return err
		}
	}
	// Counted only now, or the retries on a full disk would use up the cap.
	for owner, count := range single {
		c.limiter(owner).ReserveN(time.Now(), count)
	}
	return nil
}

// posts is what a firing of a job counts towards the cap.
func posts(job scheduler.Job) int {
	if IsDirect(job) {
		return len(job.Addressees) + len(job.Tell)
	}
	return 1 + len(job.Tell)
}

// itemsOf returns all that a firing brings to the outbox, which must share a commit.
func (c *Courier) itemsOf(f scheduler.Firing, withinCap bool) []outbox.Item {
	group, items := f.Key(), c.firstItems(f)
	if len(items) > 0 && !withinCap {
		group, items = "excess/"+string(f.Owner), items[:1]
		items[0].Kind, items[0].Lane, items[0].MaybeSentAt = excessKind, string(f.Owner), time.Time{}
		items[0].Topic, items[0].NotBefore = "", time.Now().Truncate(excessEvery).Add(excessEvery)
	}
	for i := range items {
		// By the topic, runs that pile up during an outage become one.
		items[i].Group, items[i].Count, items[i].Topic = group, f.Missed+1, topic(items[i].Kind, f.Owner, f.ID)+items[i].Topic
	}
	if !f.Last {
		return items
	}
	return append(items, outbox.Item{
		Key: key(f.Key(), "spent"), Kind: cleanupKind, Lane: string(f.Owner), Owner: string(f.Owner),
		Payload: payload{Firing: &f}.encode(), Group: group, Closing: true,
	})
}

func (c *Courier) firstItems(f scheduler.Firing) []outbox.Item {
	p := payload{Room: nextcloud.RoomToken(f.Job.Room), Firing: &f}
	if f.Job.Execute && c.MayExecute(f.Owner) {
		return []outbox.Item{ownItem(assistantKind, p)}
	}
	return c.destinations(p)
}

// destinations returns an item for each target of a payload's job.
func (c *Courier) destinations(p payload) (items []outbox.Item) {
	f := p.Firing
	if f.Job.Talk || f.Job.Email && AwaitsDone(f.Job) { // only Talk can hear "done"
		items = c.talkItems(p)
	}
	for i := range items {
		if f.Recovered {
			items[i].MaybeSentAt = c.lastUnrecordedSend()
		}
	}
	if f.Job.Email {
		items = append(items, ownItem(emailKind, p))
	}
	return items
}

// talkItems returns the post of a firing, or one for each addressee of a direct job, with their part of the topic.
func (c *Courier) talkItems(p payload) (items []outbox.Item) {
	f := p.Firing
	if !IsDirect(f.Job) {
		return []outbox.Item{c.talkItem(key(f.Key(), string(talkKind)), nextcloud.UserID(f.Owner), p)}
	}
	for _, addressee := range f.Job.Addressees {
		p.To = nextcloud.UserID(addressee)
		item := c.personItem(key(f.Key(), string(talkKind)+p.part()), p.To, p)
		item.Topic = p.part()
		items = append(items, item)
	}
	return items
}

// ownItem returns an item in the owner's own lane.
func ownItem(kind outbox.Kind, p payload) outbox.Item {
	owner := string(p.Firing.Owner)
	return outbox.Item{Key: key(p.Firing.Key(), string(kind)), Kind: kind, Lane: owner, Owner: owner, Payload: p.encode()}
}

func topic(kind outbox.Kind, owner scheduler.Owner, id scheduler.ID) string {
	return key(string(kind), string(owner), string(id))
}

var firstKinds = []outbox.Kind{talkKind, emailKind, assistantKind, excessKind}

// Sending reports whether a job has fired and is yet to arrive.
func (c *Courier) Sending(s Subject) bool {
	return slices.ContainsFunc(firstKinds, func(kind outbox.Kind) bool { return c.Outbox.HasTopic(topic(kind, s.Owner, s.ID)) })
}

// Recall stops the deliveries of a job that have not arrived.
func (c *Courier) Recall(ctx context.Context, s Subject) (err error) {
	for _, kind := range firstKinds {
		err = errors.Join(err, c.Outbox.Withdraw(ctx, topic(kind, s.Owner, s.ID)))
	}
	return err
}

func (c *Courier) limiter(owner scheduler.Owner) *rate.Limiter {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.limiters == nil {
		c.limiters = map[scheduler.Owner]*rate.Limiter{}
	}
	if c.limiters[owner] == nil {
		c.limiters[owner] = rate.NewLimiter(rate.Every(time.Hour/hourlyCap), hourlyCap)
	}
	return c.limiters[owner]
}

// mergeExcess turns an owner's reminders past the cap into one list.
func (c *Courier) mergeExcess(ctx context.Context, a attempt) (outbox.Result, error) {
	if a.Firing == nil {
		return outbox.Result{}, fmt.Errorf("%w: its record in the database names no reminder", outbox.ErrFault)
	}
	waiting, err := c.Outbox.WaitingIn(ctx, excessKind, a.Lane)
	if err != nil {
		return outbox.Result{}, err
	}
	voice := c.People.Voice(ctx, a.owner(), time.UTC)
	var list strings.Builder
	list.WriteString(nextcloud.Mention(a.owner()) + " " + voice.Render(wording.OverCap(wording.Count(hourlyCap))))
	result := outbox.Result{Outcome: outbox.Merged}
	for _, r := range waiting {
		if list.Len() > excessMaxBytes && r.Key != a.Key {
			continue
		}
		var p payload
		if r.Decode(&p) != nil || p.Firing == nil {
			continue // it is set aside when its own turn comes
		}
		list.WriteString("\n- " + voice.Render(wording.Title(p.Firing.Job.Text)))
		if r.Count > 1 {
			list.WriteString(" ×" + strconv.Itoa(r.Count))
		}
		result.Merged = append(result.Merged, r.Key)
	}
	result.Then = []outbox.Item{c.fallback(a, payload{Text: list.String()})}
	return result, nil
}

// markDelivered lets a job leave its file. It runs once every delivery of its last
// firing has ended.
func (c *Courier) markDelivered(ctx context.Context, a attempt) (outbox.Result, error) {
	return outbox.Result{Outcome: outbox.Done}, c.Scheduler.MarkDelivered(ctx, *a.Firing)
}

// voice is how to speak to an attempt's recipient. One who has shown no language gets the owner's.
func (c *Courier) voice(ctx context.Context, a attempt) wording.Voice {
	zone := time.UTC
	if a.Firing != nil {
		zone = a.Firing.At.Location()
	}
	voice := c.People.Voice(ctx, a.recipient(), zone)
	if a.To != "" && c.People.Language(ctx, a.To) == "" {
		voice.Language = c.People.Voice(ctx, a.owner(), zone).Language
	}
	return voice
}
