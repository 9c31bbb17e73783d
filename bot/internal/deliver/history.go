package deliver

import (
	"context"
	"encoding/json"
	"time"

	"tickler/bot/internal/outbox"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// Delivery is what has become of a firing on one of its ways.
type Delivery struct {
	Firing scheduler.Firing
	// Way is "talk", "email" or "assistant".
	Way     outbox.Kind
	Nag     bool
	Outcome outbox.Outcome
	// Ended is zero while it is waiting.
	Ended time.Time
	Tries int
	Note  string
	lane  string
}

// ByEmail reports whether the delivery is an email.
func (d Delivery) ByEmail() bool { return d.Way == emailKind }

// InTalk reports whether the delivery is a post that has arrived.
func (d Delivery) InTalk() bool { return d.Way == talkKind && d.Outcome == outbox.Done }

// In reports whether a post was made in a room. A one-to-one room must be its owner's.
func (d Delivery) In(room nextcloud.Room) bool {
	return d.lane == string(room.Token) || room.Type == nextcloud.OneToOne && d.lane == unopenedLane(nextcloud.UserID(d.Firing.Owner))
}

// Subject names the reminder as it was delivered.
func (d Delivery) Subject() Subject {
	return Subject{Owner: d.Firing.Owner, ID: d.Firing.ID, Fired: &d.Firing}
}

// Deliveries picks out the records that are reminders on their way, or at its end.
func Deliveries(records []outbox.Record) (all []Delivery) {
	for _, r := range records {
		var l letter
		if json.Unmarshal(r.Payload, &l) != nil {
			continue
		}
		if d, ok := delivery(r, l); ok {
			all = append(all, d)
		}
	}
	return all
}

func delivery(r outbox.Record, l letter) (Delivery, bool) {
	if r.Kind == followUpKind {
		r.Kind = talkKind
	}
	onItsWay := r.Kind == talkKind || r.Kind == emailKind || r.Kind == assistantKind && r.Outcome != outbox.Done
	if l.Firing == nil || !onItsWay || r.Outcome == outbox.Merged || r.Outcome == outbox.Withdrawn {
		return Delivery{}, false
	}
	return Delivery{Firing: *l.Firing, Way: r.Kind, Nag: l.Nag > 0, Outcome: r.Outcome, Ended: r.Finished, Tries: r.Tries, Note: r.Note, lane: r.Lane}, true
}

// About returns the subject of the bot's post with a reference, if it is remembered.
func (c *Courier) About(ctx context.Context, reference string) (*Subject, error) {
	record, found, err := c.Outbox.Find(ctx, reference)
	if !found {
		return nil, err
	}
	var l letter
	if err := json.Unmarshal(record.Payload, &l); err != nil {
		return nil, err
	}
	if l.Firing != nil {
		return new(Delivery{Firing: *l.Firing}.Subject()), nil
	}
	return l.About, nil
}

// Late reports whether the delivery ended well after its time.
func (d Delivery) Late() bool { return d.Ended.Sub(d.Firing.At) >= lateAfter }
