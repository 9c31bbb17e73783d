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
	emailTimeout = time.Hour
	emailTries   = 10
)

func (c *Courier) email(ctx context.Context, a attempt) (outbox.Result, error) {
	if replied, err := c.wasRepliedTo(ctx, a); replied || err != nil {
		return outbox.Result{Outcome: outbox.Withdrawn}, err
	}
	private, err := c.privateRoom(ctx, a.owner())
	if errors.Is(err, errNoRoom) {
		return outbox.Result{}, err
	}
	if c.Mail == nil {
		return c.emailFailed(ctx, a, wording.NoMailServer, "no SMTP server is set"), nil
	}
	address, err := c.People.Address(ctx, a.owner())
	if err != nil {
		return outbox.Result{}, err
	}
	if address == "" {
		return c.emailFailed(ctx, a, wording.NoAddress, "the user has no email address"), nil
	}

	v, p := c.voice(ctx, a), a.payload
	v.Plain = true
	job := *p.Firing
	job.Job.Nag, job.Job.Tell, p.Firing = 0, nil, &job // nobody can answer "done" to an email
	body := reminder(v, p, a.missed(), "", func(text string) string { return text })
	if job.Job.Agenda {
		body, err = c.agenda(ctx, a, nextcloud.Room{Token: private, Type: nextcloud.OneToOne}, v)
		if errors.Is(err, errEmptyAgenda) {
			return outbox.Result{Outcome: outbox.Withdrawn}, nil
		} else if err != nil {
			return outbox.Result{}, err
		}
	}
	if p.Room == "" {
		p.Room = private
	}
	if p.Room != "" {
		body += "\n\n" + v.Render(wording.OpenInTalk(wording.Raw(c.Client.RoomLink(p.Room))))
	}
	err = c.Mail.Send(ctx, mail.Message{
		To: address, Subject: v.Render(wording.Reminder(wording.Title(job.Job.Text))), Body: body + "\n", ID: a.Key,
	})
	switch {
	case errors.Is(err, mail.ErrPermanent):
		return c.emailFailed(ctx, a, wording.MailRefused, err.Error()), nil
	case err != nil && a.Tries >= emailTries && time.Since(a.Added) > emailTimeout:
		return c.emailFailed(ctx, a, wording.MailServerDown, err.Error()), nil
	}
	return outbox.Result{Outcome: outbox.Done}, err
}

// emailFailed sends the reminder by Talk, or only the reason if Talk has it already.
func (c *Courier) emailFailed(ctx context.Context, a attempt, reason wording.Text, note string) outbox.Result {
	v, p, job := c.voice(ctx, a), a.payload, a.Firing.Job
	p.Room = "" // what was meant for a mailbox is not for a group
	p.Explanation = v.Render(wording.NotEmailed(reason))
	if job.Talk || AwaitsDone(job) {
		p = payload{Text: nextcloud.Mention(a.owner()) + " " + v.Render(wording.EmailFailed(wording.Title(job.Text), reason))}
	}
	return outbox.Result{Outcome: outbox.Failed, Note: note, Then: []outbox.Item{c.fallback(a, p)}}
}
