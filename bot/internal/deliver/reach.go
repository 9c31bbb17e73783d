package deliver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"tickler/bot/internal/outbox"
	"tickler/bot/internal/rooms"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// This file gathers what rights.go decides on, and takes a post where that allows it to go.

// readRefusalsFor is how long a post waits for an addressee's file that this database has never read.
const readRefusalsFor = 5 * time.Minute

// openFirst starts the key of an item that only opens an addressee's chat, and then gives way to
// the post. So each post is in the lane of its room, which the next holder of the id cannot see.
const openFirst = "open/"

func (d *Denial) Error() string { return wording.Voice{}.Render(d.explanation()) }

// explanation tells the owner why a reminder comes to them instead.
func (d *Denial) explanation() wording.Message {
	switch d.Reason {
	case SeveralRooms:
		return wording.RoomNameUnclear
	case MayNotPost:
		return wording.OwnerMayNotPost
	case InLobby:
		return wording.OwnerInLobby
	case Stranger, NotInRoom, Refused, Skipped:
		return wording.CannotReach(wording.Title(d.Name))
	}
	return wording.NotBothInRoom
}

// Text says what is wrong, to an owner who is setting a job. name is how to call the room or the person.
func (d Denial) Text(name wording.Text) wording.Text {
	return map[Reason]func(wording.Text) wording.Message{
		NoSuchRoom: wording.NoSuchRoom, SeveralRooms: wording.SeveralRooms, MayNotPost: wording.YouMayNotPostIn, InLobby: wording.YouMayNotPostIn,
		BotMayNotPost: wording.IMayNotPostIn, MayNotMentionAll: wording.MayNotMentionAllIn, NotInRoom: wording.NotInThatRoom,
		NotDirect: wording.NotDirect, Stranger: wording.NoSuchPerson, Refused: wording.HasRefused, Skipped: wording.HasRefused,
	}[d.Reason](name)
}

// AnyRoom picks every room.
func AnyRoom(nextcloud.Room) bool { return true }

// RightsIn returns an owner's rights in some groups, with the say of all their members.
func (c *Courier) RightsIn(owner nextcloud.UserID, groups ...rooms.Group) Rights {
	r := Rights{Owner: owner, Bot: c.Client.Self(), Groups: groups, People: map[nextcloud.UserID]Recipient{}}
	for _, g := range groups {
		for _, m := range g.Members {
			person := Recipient{Barred: !c.People.Allowed(m.User), Refusals: RefusalsOf(c.Scheduler.Settings(scheduler.Owner(m.User)))}
			if (person.Barred || person.Refusals != nil) && !c.Accounts.IsDeleted(m.User) {
				r.People[m.User] = person
			}
		}
	}
	return r
}

// RoomNamed finds the group that a job's room stands for. Its error is a *Denial, unless the server has failed.
func (c *Courier) RoomNamed(ctx context.Context, owner nextcloud.UserID, name string, since time.Time) (nextcloud.RoomToken, error) {
	groups, err := c.Rooms.Groups(ctx, since, func(room nextcloud.Room) bool { return IsNamed(room, name) }, owner)
	if err != nil {
		return "", err
	}
	g, denial := Rights{Owner: owner, Groups: groups}.Room(name)
	if g.Token == "" {
		return "", denial
	}
	return g.Token, nil
}

// personItem returns a post about a firing for one person, with the rights of a reminder for them. It
// goes to the job's group if they are in it, and else to their own chat with the bot. It mentions them,
// and then has the payload's Text, or without one the reminder. If they have refused the job, it is not
// posted; if the owner may not reach them, it goes to the owner with the reason.
func (c *Courier) personItem(key string, to nextcloud.UserID, p payload) outbox.Item {
	p.To, p.Room = to, ""
	if room, _ := c.Rooms.Room(nextcloud.RoomToken(p.Firing.Job.Room)); !IsDirect(p.Firing.Job) && room.Type != nextcloud.OneToOne {
		p.Room = nextcloud.RoomToken(p.Firing.Job.Room)
	}
	return c.talkItem(key, nextcloud.UserID(p.Firing.Owner), p)
}

// recipient is whose own chat an attempt with no room is for.
func (a attempt) recipient() nextcloud.UserID { return cmp.Or(a.To, a.owner()) }

// audience checks the owner's rights as of a moment when the item was already due.
func (c *Courier) audience(ctx context.Context, a attempt, room nextcloud.Room) (audience, error) {
	addressees := a.Firing.Job.Addressees
	if a.To != "" {
		if a.Nag > 0 && a.Text == "" && !slices.Contains(addressees, string(a.To)) { // they were taken off it
			return audience{}, &Denial{Skipped, string(a.To)}
		}
		addressees = []string{string(a.To)}
	}
	switch {
	case room.Type != nextcloud.OneToOne:
		return c.groupAudience(ctx, a, room, addressees)
	case nextcloud.UserID(room.Name) != a.recipient():
		return audience{}, &Denial{NoSuchRoom, string(room.Token)}
	case a.To == a.owner() && a.Text == "" && slices.ContainsFunc(RefusalsOf(c.Scheduler.Settings(a.Firing.Owner)), func(r Refusal) bool { return r.Covers(*a.Firing) }):
		return audience{}, &Denial{Skipped, string(a.To)}
	case a.recipient() == a.owner():
		return audience{mentions: []string{nextcloud.Mention(a.owner())}}, nil
	}
	return c.privateAudience(ctx, a)
}

func (c *Courier) groupAudience(ctx context.Context, a attempt, room nextcloud.Room, addressees []string) (audience, error) {
	members, err := c.Rooms.Members(ctx, room.Token, a.due())
	if err != nil {
		return audience{}, err
	}
	g := rooms.Group{Room: room, Members: members}
	if m, in := g.Member(a.To); a.To != "" && (!in || m.WaitsIn(room)) {
		return audience{}, &Denial{NotInRoom, string(a.To)}
	}
	for _, m := range members {
		if err == nil && (slices.Contains(addressees, Everyone) || slices.Contains(addressees, string(m.User))) {
			err = c.readRefusals(ctx, a, m.User)
		}
	}
	to, denial := c.RightsIn(a.owner(), g).admit(room.Token, addressees, *a.Firing)
	if err == nil && denial != nil {
		return to, denial
	}
	return to, err
}

func (c *Courier) privateAudience(ctx context.Context, a attempt) (audience, error) {
	groups, err := c.Rooms.Groups(ctx, a.due(), AnyRoom, a.owner(), a.To)
	if len(groups) > 0 { // one is enough
		err = c.readRefusals(ctx, a, a.To)
	}
	to, denial := c.RightsIn(a.owner(), groups...).admitPrivately(a.To, *a.Firing)
	if err == nil && denial != nil {
		return to, denial
	}
	return to, err
}

// readRefusals has a user's file read, if a new database has not got to it yet. Whoever has a file has a one-to-one room.
func (c *Courier) readRefusals(ctx context.Context, a attempt, user nextcloud.UserID) error {
	if _, mayHaveFile := c.Rooms.Private(user); !mayHaveFile || time.Since(a.due()) > readRefusalsFor {
		return nil
	}
	if err := c.Scheduler.Load(ctx, scheduler.Owner(user)); !errors.Is(err, scheduler.ErrRefused) {
		return err
	}
	return nil
}

// addresseesRoom opens a chat with an addressee only if the owner may reach them.
func (c *Courier) addresseesRoom(ctx context.Context, a attempt) (nextcloud.RoomToken, error) {
	if token, ok := c.Rooms.Private(a.To); ok {
		return token, nil
	}
	if _, err := c.privateAudience(ctx, a); err != nil {
		return "", err
	}
	return c.Rooms.OpenPrivate(ctx, a.To)
}

// toNamedRoom passes on a post whose room is given by its name.
func (c *Courier) toNamedRoom(ctx context.Context, a attempt) (outbox.Result, error) {
	token, err := c.RoomNamed(ctx, a.owner(), string(a.Room), a.due())
	if err != nil {
		return c.handlePostError(ctx, a, err)
	}
	p, f := a.payload, *a.Firing
	p.Room, f.Job.Room, p.Firing = token, string(token), &f
	return c.redirect(a, key(a.Key, "named"), p), nil
}

// redirect ends an item with no trace in the history, and has another take its place.
func (c *Courier) redirect(a attempt, key string, p payload) outbox.Result {
	item := c.talkItem(key, a.owner(), p)
	item.Kind, item.Topic, item.Group, item.Count, item.MaybeSentAt = a.Kind, a.Topic, a.Group, a.Count, c.fallback(a, p).MaybeSentAt
	return outbox.Result{Outcome: outbox.Merged, Then: []outbox.Item{item}}
}

// refused ends a post that nobody wants. The owner hears of a permanent refusal once for each job,
// since it may have been typed into a file.
func (c *Courier) refused(ctx context.Context, a attempt, d *Denial) outbox.Result {
	result := outbox.Result{Outcome: outbox.Withdrawn, Note: d.Error()}
	if d.Reason == Refused {
		text := wording.Spaced(wording.NotSent(wording.Title(a.Firing.Job.Text)), d.Text(wording.Title(c.NameOf(nextcloud.UserID(d.Name)))))
		p := payload{Text: c.People.Voice(ctx, a.owner(), time.UTC).Render(text)}
		result.Then = []outbox.Item{c.talkItem(key("refused", a.Owner, string(a.Firing.ID), d.Name), a.owner(), p)}
	}
	return result
}

// NameOf is the display name of a user who has a chat with the bot, and else their id.
func (c *Courier) NameOf(user nextcloud.UserID) string {
	token, _ := c.Rooms.Private(user)
	room, _ := c.Rooms.Room(token)
	return cmp.Or(room.DisplayName, string(user))
}

// part ends the keys and topics of a post that is for one person.
func (p payload) part() string {
	if p.To == "" {
		return ""
	}
	return outbox.PartOf + string(p.To)
}
