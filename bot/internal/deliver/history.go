package deliver

import (
	"context"
	"time"

	"tickler/bot/internal/outbox"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// Delivery is what has become of a firing at one of its destinations.
type Delivery struct {
	Firing scheduler.Firing
	// To is the addressee in whose own chat it is posted, if so.
	To nextcloud.UserID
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

// In reports whether a post was made in a room. A one-to-one room must be its owner's, or that of To.
func (d Delivery) In(room nextcloud.Room) bool {
	return d.lane == string(room.Token) || room.Type == nextcloud.OneToOne && d.lane == unopenedLane(nextcloud.UserID(d.Firing.Owner))
}

// Subject names the reminder as it was delivered.
func (d Delivery) Subject() Subject {
	return Subject{Owner: d.Firing.Owner, ID: d.Firing.ID, Fired: &d.Firing}
}

// Deliveries picks out the records that are deliveries of reminders, waiting or ended.
func Deliveries(records []outbox.Record) (all []Delivery) {
	for _, r := range records {
		var p payload
		if r.Decode(&p) != nil {
			continue
		}
		if d, ok := delivery(r, p); ok {
			all = append(all, d)
		}
	}
	return all
}

func delivery(r outbox.Record, p payload) (Delivery, bool) {
	if r.Kind == nagKind {
		r.Kind = talkKind
	}
	isDelivery := r.Kind == talkKind || r.Kind == emailKind || r.Kind == assistantKind && r.Outcome != outbox.Done
	if p.Firing == nil || p.Text != "" || !isDelivery || r.Outcome == outbox.Merged || r.Outcome == outbox.Withdrawn {
		return Delivery{}, false
	}
	return Delivery{Firing: *p.Firing, To: p.To, Way: r.Kind, Nag: p.Nag > 0, Outcome: r.Outcome, Ended: r.Finished, Tries: r.Tries, Note: r.Note, lane: r.Lane}, true
}

// About returns the subject of the bot's post with a reference, if it is remembered
// and can be decoded.
func (c *Courier) About(ctx context.Context, reference string) (*Subject, error) {
	record, found, err := c.Outbox.Find(ctx, reference)
	var p payload
	if !found || record.Decode(&p) != nil {
		return nil, err
	}
	if p.Firing != nil {
		s := Delivery{Firing: *p.Firing}.Subject()
		s.Escalation = p.Text != ""
		return &s, nil
	}
	return p.About, nil
}

// Late reports whether the delivery ended well after its time.
func (d Delivery) Late() bool { return d.Ended.Sub(d.Firing.At) >= lateAfter }
