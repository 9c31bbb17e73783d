package deliver

import (
	"context"
	"strings"
	"time"
	"unicode"

	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// lateAfter is the delay from which a reminder says when it was due.
const lateAfter = time.Minute

// compose returns the text of a Talk post.
func (c *Courier) compose(ctx context.Context, p parcel, room nextcloud.Room) (string, error) {
	if p.Firing == nil {
		if p.Plain {
			return lines(nextcloud.Mention(p.owner())+" "+plain(p.Text), p.Excuse), nil
		}
		return lines(p.Text, p.Excuse), nil
	}
	to, err := c.audience(ctx, p, room)
	if err != nil {
		return "", err
	}
	quote := nextcloud.Escape
	if p.Plain {
		quote = plain
	}
	text := reminder(c.voice(ctx, p), p.letter, p.missed(), to.from, quote)
	return strings.Join(to.mentions, " ") + " " + text, nil
}

// reminder puts a firing into words. quote makes users' text safe for the medium.
func reminder(v wording.Voice, l letter, missed int, from string, quote func(string) string) string {
	job := l.Firing.Job
	head, body := v.Say(wording.Reminder, quote(v.OrUntitled(job.Text))), quote(job.Note)
	if l.Answer != "" {
		head, body = v.Say(wording.AssistantAnswers, quote(wording.Excerpt(job.Text))), quote(l.Answer)
	}
	if job.Priority == scheduler.High {
		head += " ❗"
	}
	var remarks []string
	if from != "" {
		remarks = append(remarks, v.Say(wording.SetBy, quote(from)))
	}
	remarks = append(remarks, timing(v, l, missed)...)
	return lines(head, body, quote(job.Link), strings.Join(remarks, " "), l.Excuse)
}

// timing says how a post stands to the time that it is about.
func timing(v wording.Voice, l letter, missed int) (remarks []string) {
	f := l.Firing
	if f.Occurrence.After(f.At) {
		remarks = append(remarks, v.Say(wording.ComingUp, v.Stamp(f.Occurrence.In(v.Now.Location()))))
	}
	if l.Nag == 0 && v.Now.Sub(f.At) >= lateAfter {
		remarks = append(remarks, v.Say(wording.Late, v.Stamp(f.At.In(v.Now.Location()))))
	}
	switch {
	case missed == 1:
		remarks = append(remarks, v.Say(wording.MissedOne))
	case missed > 1:
		remarks = append(remarks, v.Say(wording.MissedMany, wording.Number(missed)))
	}
	switch {
	case !l.nags():
	case l.Nag == maxNags-1:
		remarks = append(remarks, v.Say(wording.LastNag))
	default:
		remarks = append(remarks, v.Say(wording.SayDone))
	}
	return remarks
}

// plain keeps only what no server stumbles over.
func plain(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return r > unicode.MaxLatin1 && !unicode.IsLetter(r) || r > 0xFFFF ||
			!unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(":,.'", r)
	}), " ")
}

func lines(all ...string) string {
	var kept []string
	for _, line := range all {
		if line != "" {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}

// missed counts the earlier runs that a parcel stands for.
func (p parcel) missed() int {
	if p.Nag > 0 {
		return 0
	}
	return p.Count - 1
}
