package deliver

import (
	"context"
	"errors"
	"time"

	"tickler/bot/internal/mail"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

// An email that has failed for this long, and this often, goes to Talk instead.
const (
	emailPatience = time.Hour
	emailTries    = 10
)

func (c *Courier) email(ctx context.Context, p parcel) (outbox.Result, error) {
	private, err := c.privateRoom(ctx, p.owner())
	if errors.Is(err, errUserGone) {
		return c.suspend(p, err.Error()), nil
	}
	if c.Mail == nil {
		return c.emailFailed(ctx, p, wording.NoMailServer, "no SMTP server is set"), nil
	}
	address, err := c.People.Address(ctx, p.owner())
	if err != nil {
		return outbox.Result{}, err
	}
	if address == "" {
		return c.emailFailed(ctx, p, wording.NoAddress, "the user has no email address"), nil
	}

	v, l := c.voice(ctx, p), p.letter
	job := *l.Firing
	job.Job.Nag, l.Firing = 0, &job // nobody can answer "done" to an email
	body := reminder(v, l, p.missed(), "", func(text string) string { return text })
	if l.Room == "" {
		l.Room = private
	}
	if l.Room != "" {
		body += "\n\n" + v.Say(wording.OpenInTalk, c.Client.RoomLink(l.Room))
	}
	err = c.Mail.Send(ctx, mail.Message{
		To: address, Subject: v.Say(wording.Reminder, wording.Excerpt(v.OrUntitled(job.Job.Text))), Body: body + "\n", ID: p.Key,
	})
	switch {
	case errors.Is(err, mail.ErrPermanent):
		return c.emailFailed(ctx, p, wording.MailRefused, err.Error()), nil
	case err != nil && p.Tries >= emailTries && time.Since(p.Added) > emailPatience:
		return c.emailFailed(ctx, p, wording.MailServerDown, err.Error()), nil
	}
	return outbox.Result{Outcome: outbox.Done}, err
}

// emailFailed sends the reminder by Talk, or only the reason if Talk has it already.
func (c *Courier) emailFailed(ctx context.Context, p parcel, reason wording.Phrase, note string) outbox.Result {
	v, l, job := c.voice(ctx, p), p.letter, p.Firing.Job
	l.Room = "" // what was meant for a mailbox is not for a group
	l.Excuse = v.Say(wording.NotEmailed, v.Say(reason))
	if job.Talk || job.Nag > 0 {
		l = letter{Text: nextcloud.Mention(p.owner()) + " " + v.Say(wording.EmailFailed, v.Title(job.Text), v.Say(reason))}
	}
	return outbox.Result{Outcome: outbox.Failed, Note: note, Then: []outbox.Item{c.instead(p, l)}}
}
