package deliver

import (
	"context"
	"slices"

	"tickler/bot/internal/marks"
	"tickler/bot/internal/rooms"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// AwaitsDone reports whether something follows a job's run unless someone says "done".
func AwaitsDone(job scheduler.Job) bool { return job.Nag > 0 || len(job.Tell) > 0 }

// awaitsDone reports whether a payload is a reminder that asks for a "done".
func (p payload) awaitsDone() bool {
	return p.Firing != nil && AwaitsDone(p.Firing.Job) && p.Answer == "" && p.Text == "" && p.Done == nil
}

// Awaited returns those from whom a run wants a "done". Where each must say it, everyone
// is the members of its room, but for the owner and the bot.
func Awaited(run scheduler.Firing, members []nextcloud.Participant, bot nextcloud.UserID) (people []string) {
	switch job := run.Job; {
	case len(job.Addressees) == 0:
		return []string{string(run.Owner)}
	case !job.EachConfirms || !slices.Contains(job.Addressees, Everyone) || len(members) == 0 || len(members) > maxMentions:
		return job.Addressees
	}
	for _, m := range members {
		if m.User != bot && m.User != nextcloud.UserID(run.Owner) && !IsCrowd(string(m.User)) {
			people = append(people, string(m.User))
		}
	}
	return people
}

// MarkDone stores a mark, and does what follows from it. Doing so again changes nothing.
func (c *Courier) MarkDone(ctx context.Context, m marks.Mark) error {
	if err := c.Marks.Add(ctx, m); err != nil || !m.Settles {
		return err
	}
	return c.settle(ctx, m)
}

// missing returns those whose "done" an attempt's run lacks as of now. It first has everything read
// that they may have said or tapped, and asks for the reactions to the reminder's post as well:
// a tap that came before this database knew the post has left no mark.
func (c *Courier) missing(ctx context.Context, a attempt) ([]string, error) {
	run := *a.Firing
	var members []nextcloud.Participant
	var tapped map[string][]nextcloud.UserID
	var err error
	if a.Post != 0 {
		tapped, err = c.Client.Reactions(ctx, a.PostedIn, a.Post)
	}
	if _, known := c.Rooms.Room(a.PostedIn); known && unlessShutOut(err) == nil && run.Job.EachConfirms && !IsDirect(run.Job) {
		members, err = c.Rooms.Members(ctx, a.PostedIn, a.due())
	}
	if unlessShutOut(err) != nil {
		return nil, err
	}
	people := Awaited(run, members, c.Client.Self())
	if err := c.readAnswers(ctx, a); err != nil {
		return nil, err
	}
	all, err := c.Marks.Covering(ctx, run)
	for emoji, users := range tapped {
		for _, user := range users {
			counts := slices.Contains(people, string(user)) || slices.ContainsFunc(people, IsCrowd)
			if Button(emoji) == doneButton && user != c.Client.Self() && counts {
				all = append(all, marks.Mark{Run: run, By: user, Settles: !run.Job.EachConfirms})
			}
		}
	}
	return marks.Missing(people, run, all), err
}

// readAnswers reads the room of the reminder's post, and the chats in which "done" can be said of it.
// For a nag, a room list from after its due time shows which of those have news.
func (c *Courier) readAnswers(ctx context.Context, a attempt) error {
	tokens := []nextcloud.RoomToken{a.PostedIn}
	for _, id := range append([]string{a.Owner}, a.Firing.Job.Addressees...) {
		if room, ok := c.Rooms.Private(nextcloud.UserID(id)); ok && !slices.Contains(tokens, room) {
			tokens = append(tokens, room)
		}
	}
	if a.Nag > 0 && len(tokens) > 1 && c.Rooms.CatchUp(ctx, a.due()) == nil {
		tokens = slices.DeleteFunc(tokens, func(room nextcloud.RoomToken) bool { return room != a.PostedIn && !c.Rooms.Behind(room) })
	}
	for _, room := range tokens {
		if _, known := c.Rooms.Room(room); known {
			if err := unlessShutOut(c.Rooms.WakeAndWait(ctx, room)); err != nil {
				return err
			}
		}
	}
	return nil
}

func unlessShutOut(err error) error {
	if rooms.IsShutOut(err) {
		return nil
	}
	return err
}

// refresh gives a run its job's present words and people. It reports false for a job that
// was cancelled, paused or moved since it fired.
func (c *Courier) refresh(f *scheduler.Firing) bool {
	e, found := c.entryOf(*f)
	if !found {
		return false
	}
	now, job := e.Job.ForTurn(f.Turn), &f.Job
	// A change to the job renumbers its turns, so a run keeps the text and the person that it had.
	if len(e.Job.Turns) > 0 {
		now.Text = job.Text
	}
	if f.Rota {
		now.Addressees = job.Addressees
		if !slices.ContainsFunc(job.Addressees, func(id string) bool { return slices.Contains(e.Job.Addressees, id) }) {
			now.Nag = 0
		}
	}
	job.Text, job.Note, job.Addressees, job.EachConfirms = now.Text, now.Note, now.Addressees, now.EachConfirms
	job.Nag, job.Tell, job.TellAfter = now.Nag, now.Tell, now.TellAfter
	return !now.Disabled && (e.Fired || !f.Last)
}

// entryOf returns a firing's job as it now stands.
func (c *Courier) entryOf(f scheduler.Firing) (scheduler.Entry, bool) {
	for _, e := range c.Scheduler.Jobs(f.Owner) {
		if e.ID == f.ID {
			return e, true
		}
	}
	return scheduler.Entry{}, false
}

// doneAhead returns the mark that came before a reminder's first post and leaves that nothing to ask, or nil.
func (c *Courier) doneAhead(ctx context.Context, a attempt) (*marks.Mark, error) {
	if a.Firing == nil || a.Nag > 0 || a.Text != "" || a.Answer != "" {
		return nil, nil
	}
	all, err := c.Marks.Covering(ctx, *a.Firing)
	if i := slices.IndexFunc(all, func(m marks.Mark) bool { return m.IsOf(*a.Firing) && (m.Settles || m.By == a.To) }); i >= 0 {
		return &all[i], err
	}
	return nil, err
}

// isNeeded is asked just before a reminder, a nag or an escalation is posted. It leaves a
// nag only those addressees who have yet to confirm.
func (c *Courier) isNeeded(ctx context.Context, a attempt) (bool, error) {
	if a.Firing == nil || a.Text != "" && !a.Escalates {
		return true, nil
	}
	if replied, err := c.wasRepliedTo(ctx, a); replied || err != nil || a.Nag == 0 && !a.Escalates {
		return !replied, err
	}
	c.refresh(a.Firing) // for whom to wait
	missing, err := c.missing(ctx, a)
	if err != nil || !c.refresh(a.Firing) || len(missing) == 0 { // what was read may have cancelled it
		return false, err
	}
	job := &a.Firing.Job
	if a.Escalates {
		return len(job.Tell) > 0, nil
	}
	if job.EachConfirms && len(job.Addressees) > 0 {
		job.Addressees = missing
	}
	return job.Nag > 0, nil
}
