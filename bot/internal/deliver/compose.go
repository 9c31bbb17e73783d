package deliver

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

// lateAfter is the delay from which a reminder says when it was due.
const lateAfter = time.Minute

// compose returns the text of a Talk post, and those to whom it introduces the bot.
func (c *Courier) compose(ctx context.Context, a attempt, room nextcloud.Room) (text string, newcomers []nextcloud.UserID, err error) {
	if a.Firing == nil {
		if a.Plain {
			return withExplanation(nextcloud.Mention(a.owner())+" "+plain(a.Text), a.Explanation), nil, nil
		}
		return withExplanation(a.Text, a.Explanation), nil, nil
	}
	to, err := c.audience(ctx, a, room)
	if err != nil {
		return "", nil, err
	}
	quote, voice := nextcloud.EscapeInvisibly, c.voice(ctx, a)
	if a.Plain {
		quote, a.Text = plain, plain(a.Text)
	}
	switch {
	case a.Text != "":
		text = withExplanation(a.Text, a.Explanation)
	case a.Firing.Job.Agenda:
		if text, err = c.agenda(ctx, a, room, voice); err != nil {
			return "", nil, err
		} else if a.Plain {
			text = plain(text)
		}
	default:
		text = reminder(voice, a.payload, a.missed(), to.from, quote)
	}
	newcomers = slices.DeleteFunc(to.named, func(user nextcloud.UserID) bool { return c.People.Introduced(ctx, user) })
	if len(newcomers) > 0 {
		text += "\n" + voice.Render(wording.Introduction(wording.Raw(quote(to.from))))
	}
	return strings.Join(to.mentions, " ") + " " + text, newcomers, nil
}

// reminder puts a firing into words. quote makes users' text safe for the medium.
func reminder(v wording.Voice, p payload, missed int, from string, quote func(string) string) string {
	job := p.Firing.Job
	quoted := func(text string) wording.Text { return wording.Raw(quote(text)) }
	head, body := wording.Reminder(quoted(cmp.Or(v.WithColons(job.Text), v.Render(wording.Untitled)))), job.Note
	if p.Answer != "" {
		head, body = wording.AssistantAnswers(quoted(wording.Excerpt(job.Text))), p.Answer
	}
	remarks := wording.Spaced(wording.If(from != "", wording.SetBy(quoted(from))), timing(p, missed, v.Now))
	return v.Render(wording.Lines(wording.Urgent(head, job), quoted(body), quoted(job.Link), remarks, wording.Raw(p.Explanation)))
}

// timing remarks on a reminder that is early, late, repeated or done.
func timing(p payload, missed int, now time.Time) wording.Text {
	f, isLastNag := p.Firing, p.Nag == maxNags-1
	var done wording.Text
	if p.Done != nil {
		done = wording.AlreadyDone(wording.Stamp(p.Done.At))
	}
	return wording.Spaced(
		wording.If(f.Occurrence.After(f.At), wording.ComingUp(wording.Stamp(f.Occurrence))),
		wording.If(p.Nag == 0 && now.Sub(f.At) >= lateAfter, wording.Late(wording.Stamp(f.At))),
		wording.If(missed > 0, wording.Missed(wording.Count(missed))),
		done,
		wording.If(p.nags() && isLastNag, wording.LastNag),
		wording.If(p.nags() && !isLastNag, wording.SayDone),
		wording.If(p.awaitsDone() && !p.nags(), wording.SayDoneBy(wording.Stamp(deadlineOf(*f, now)))),
	)
}

// plain keeps only the characters that every server accepts.
func plain(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return r > unicode.MaxLatin1 && !unicode.IsLetter(r) || r > 0xFFFF ||
			!unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(":,.'", r)
	}), " ")
}

func withExplanation(text, explanation string) string {
	return strings.TrimSuffix(text+"\n"+explanation, "\n")
}

// missed counts the earlier runs that an attempt stands for.
func (a attempt) missed() int {
	if a.Nag > 0 {
		return 0
	}
	return a.Count - 1
}
