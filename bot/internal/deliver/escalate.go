package deliver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"tickler/bot/internal/marks"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// An escalation starts with a deadline item, which the reminder's post adds. If "done" is still missing
// then, it adds a post for each person to tell. All are in the run's group, so a one-off stays in its file.

const (
	defaultWait = 30 * time.Minute
	// staleAfter is how long before a run an escalation still makes that run's "done" news.
	staleAfter = time.Hour
)

// WaitOf is how long a job's addressees have to say "done" before anyone is told.
func WaitOf(job scheduler.Job) time.Duration { return cmp.Or(job.TellAfter, defaultWait) }

// deadlineOf gives the addressees their whole time where a reminder has come late.
func deadlineOf(f scheduler.Firing, posted time.Time) time.Time {
	if posted.Sub(f.At) >= lateAfter {
		return posted.Add(WaitOf(f.Job))
	}
	return f.At.Add(WaitOf(f.Job))
}

// warnsAgain reports whether another warning of a firing's event is to come. Only the last has a deadline.
func (c *Courier) warnsAgain(ctx context.Context, f scheduler.Firing) bool {
	e, found := c.entryOf(f)
	if !found || f.Last || !f.Occurrence.After(f.At) {
		return false
	}
	for run := range e.Job.Runs(c.People.Zone(ctx, nextcloud.UserID(f.Owner)), e.Since, f.At) {
		if run.Occurrence.Equal(f.Occurrence) || run.At.After(f.Occurrence) {
			return run.Occurrence.Equal(f.Occurrence)
		}
	}
	return false
}

// runTopic has a part for each run, since the next run must not take the place of one that waits.
func runTopic(f *scheduler.Firing) string {
	return topic(deadlineKind, f.Owner, f.ID) + outbox.PartOf + strconv.FormatInt(f.At.Unix(), 10)
}

func deadlineItem(p payload, name string, at time.Time) outbox.Item {
	f := p.Firing
	p = payload{Firing: f, Post: p.Post, PostedIn: p.PostedIn, Extended: p.Extended}
	return outbox.Item{
		Key: key(f.Key(), string(deadlineKind), name), Kind: deadlineKind, Lane: topic(deadlineKind, f.Owner, f.ID), Owner: string(f.Owner),
		Payload: p.encode(), NotBefore: at, Topic: runTopic(f), Group: f.Key(),
	}
}

// firstDeadline returns the deadline to follow a post, if any.
func firstDeadline(a attempt) []outbox.Item {
	if !a.awaitsDone() || a.Nag > 0 || len(a.Firing.Job.Tell) == 0 {
		return nil
	}
	return []outbox.Item{deadlineItem(a.payload, "", deadlineOf(*a.Firing, time.Now()))}
}

// Await sets the deadline of a run that has come already. Doing so again under the same name changes nothing.
func (c *Courier) Await(ctx context.Context, name string, run scheduler.Firing) error {
	at := run.At.Add(WaitOf(run.Job))
	if at.Before(time.Now()) {
		at = deadlineOf(run, time.Now())
	}
	return c.Outbox.Add(ctx, deadlineItem(payload{Firing: &run, PostedIn: nextcloud.RoomToken(run.Job.Room)}, name, at))
}

// Deadline is when someone is next told of a job unless it is done, or zero.
func (c *Courier) Deadline(s Subject) time.Time {
	return c.Outbox.FirstDue(topic(deadlineKind, s.Owner, s.ID))
}

// CallOff ends the wait for all of a job's runs, so that nobody is told.
func (c *Courier) CallOff(ctx context.Context, s Subject) error {
	return c.Outbox.Withdraw(ctx, topic(deadlineKind, s.Owner, s.ID))
}

// escalate runs at a deadline.
func (c *Courier) escalate(ctx context.Context, a attempt) (outbox.Result, error) {
	c.refresh(a.Firing)
	missing, err := c.missing(ctx, a)
	if err != nil {
		return outbox.Result{}, err
	}
	f := a.Firing
	if !c.refresh(f) || len(missing) == 0 {
		return outbox.Result{Outcome: outbox.Withdrawn}, nil
	}
	// Time that was lost to an outage is given back, but only once, or a failing server would put it off for ever.
	lost := max(time.Since(a.due()), c.Rooms.OutageSince(a.Added))
	if lost >= lateAfter && !a.Extended {
		a.Extended = true
		return outbox.Result{Outcome: outbox.Done, Then: []outbox.Item{deadlineItem(a.payload, a.Key, time.Now().Add(min(lost, WaitOf(f.Job))))}}, nil
	}
	result := outbox.Result{Outcome: outbox.Done}
	for _, id := range f.Job.Tell {
		p := payload{Firing: f, To: nextcloud.UserID(id), Post: a.Post, PostedIn: a.PostedIn, Escalates: true, Missing: missing}
		p.Text = c.notDone(ctx, attempt{a.Attempt, p})
		item := c.personItem(key(f.Key(), "tell", id), p.To, p)
		item.Topic, item.Group, item.NotBefore = runTopic(f)+"/"+id, a.Group, time.Now()
		item.Kind = nagKind // it waits for rooms to be read, which must hold up no reminder
		if f.Recovered {
			item.MaybeSentAt = c.lastUnrecordedSend()
		}
		result.Then = append(result.Then, item)
	}
	return result, nil
}

// notDone says only that nobody said so: the thing may well have been done.
func (c *Courier) notDone(ctx context.Context, a attempt) string {
	const mostNamed = 10
	f, to, missing := a.Firing, a.recipient(), a.Missing
	owner, due, title := nextcloud.UserID(f.Owner), wording.Stamp(f.At), wording.Title(f.Job.Text)
	names := wording.Each(missing[:min(len(missing), mostNamed)], func(id string) wording.Person {
		if id == string(to) {
			return wording.You
		}
		return wording.Named(c.nameFor(ctx, owner, nextcloud.UserID(id)))
	})
	news := wording.NoDoneFrom(wording.People{Persons: names}, due, title)
	if len(missing) > mostNamed || slices.ContainsFunc(missing, IsCrowd) {
		news = wording.NoDoneAtAll(due, title)
		if f.Job.EachConfirms {
			news = wording.NoDoneFromAll(due, title)
		}
	}
	return c.voice(ctx, a).Render(wording.Lines(news, wording.If(to != owner, wording.AskedToTell(c.nameFor(ctx, owner, owner)))))
}

func (c *Courier) nameFor(ctx context.Context, owner, user nextcloud.UserID) wording.Text {
	name, _ := c.DisplayName(ctx, owner, user)
	return wording.Title(name)
}

// DisplayName gives the id itself for someone who shares no group with the owner: anyone can type an id into their file.
func (c *Courier) DisplayName(ctx context.Context, owner, user nextcloud.UserID) (name string, found bool) {
	groups, _ := c.Rooms.Groups(ctx, time.Time{}, AnyRoom, owner, user)
	if len(groups) == 0 {
		return string(user), false
	}
	member, _ := groups[0].Member(user)
	return member.DisplayName, true
}

// settle ends the waits that a mark covers, and queues the news for those who have been told.
func (c *Courier) settle(ctx context.Context, m marks.Mark) error {
	run := m.Run
	lane := topic(deadlineKind, run.Owner, run.ID)
	waiting, err := c.Outbox.WaitingIn(ctx, deadlineKind, lane)
	for _, r := range waiting {
		if p := (payload{}); r.Decode(&p) == nil && p.Firing != nil && m.Covers(*p.Firing) {
			err = errors.Join(err, c.Outbox.Withdraw(ctx, r.Topic))
		}
	}
	if c.refresh(&run); err != nil || len(run.Job.Tell)+len(m.Run.Job.Tell) == 0 {
		return err
	}
	p := payload{Firing: &run, Done: &m, OwnerKnows: c.Nagging(Subject{Owner: run.Owner, ID: run.ID})}
	return c.Outbox.Add(ctx, outbox.Item{Key: key(run.Key(), string(nowDoneKind)), Kind: nowDoneKind, Lane: lane, Owner: string(run.Owner), Payload: p.encode()})
}

// tellNowDone follows up each person's last escalation, if a mark has made it out of date.
func (c *Courier) tellNowDone(ctx context.Context, a attempt) (outbox.Result, error) {
	records, err := c.Outbox.OfOwner(ctx, a.Owner)
	result, m, seen := outbox.Result{Outcome: outbox.Done}, a.Done, map[nextcloud.UserID]bool{}
	for _, r := range records {
		var told payload
		if r.Decode(&told) != nil || !told.Escalates || !m.Covers(*told.Firing) {
			continue
		}
		if r.Outcome == outbox.Waiting { // it may be on its way
			return outbox.Result{Pause: max(time.Second, time.Since(a.Added)/4)}, nil
		}
		to := cmp.Or(told.To, a.owner())
		isStale := r.Finished.Before(m.Run.At.Add(-staleAfter))
		if r.Outcome != outbox.Done || isStale || seen[to] || to == m.By || to == a.owner() && a.OwnerKnows {
			continue
		}
		seen[to] = true
		p := payload{Firing: a.Firing, To: to}
		p.Text = c.voice(ctx, attempt{a.Attempt, p}).Render(wording.NowDone(c.nameFor(ctx, a.owner(), m.By), wording.Title(m.Run.Job.Text)))
		result.Then = append(result.Then, c.personItem(key(r.Key, string(nowDoneKind)), to, p))
	}
	return result, err
}
