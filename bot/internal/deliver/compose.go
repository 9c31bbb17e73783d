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
func (c *Courier) compose(ctx context.Context, a attempt, room nextcloud.Room) (string, error) {
	if a.Firing == nil {
		if a.Plain {
			return lines(nextcloud.Mention(a.owner())+" "+plain(a.Text), a.Explanation), nil
		}
		return lines(a.Text, a.Explanation), nil
	}
	to, err := c.audience(ctx, a, room)
	if err != nil {
		return "", err
	}
	quote := nextcloud.Escape
	if a.Plain {
		quote = plain
	}
	text := reminder(c.voice(ctx, a), a.payload, a.missed(), to.from, quote)
	return strings.Join(to.mentions, " ") + " " + text, nil
}

// reminder puts a firing into words. quote makes users' text safe for the medium.
func reminder(v wording.Voice, p payload, missed int, from string, quote func(string) string) string {
	job := p.Firing.Job
	head, body := v.Say(wording.Reminder, quote(v.OrUntitled(job.Text))), quote(job.Note)
	if p.Answer != "" {
		head, body = v.Say(wording.AssistantAnswers, quote(wording.Excerpt(job.Text))), quote(p.Answer)
	}
	if job.Priority == scheduler.High {
		head += " ❗"
	}
	var remarks []string
	if from != "" {
		remarks = append(remarks, v.Say(wording.SetBy, quote(from)))
	}
	remarks = append(remarks, timing(v, p, missed)...)
	return lines(head, body, quote(job.Link), strings.Join(remarks, " "), p.Explanation)
}

// timing returns the remarks on a reminder that is early, late or repeated.
func timing(v wording.Voice, p payload, missed int) (remarks []string) {
	f := p.Firing
	if f.Occurrence.After(f.At) {
		remarks = append(remarks, v.Say(wording.ComingUp, v.Stamp(f.Occurrence.In(v.Now.Location()))))
	}
	if p.Nag == 0 && v.Now.Sub(f.At) >= lateAfter {
		remarks = append(remarks, v.Say(wording.Late, v.Stamp(f.At.In(v.Now.Location()))))
	}
	switch {
	case missed == 1:
		remarks = append(remarks, v.Say(wording.MissedOne))
	case missed > 1:
		remarks = append(remarks, v.Say(wording.MissedMany, wording.Number(missed)))
	}
	switch {
	case !p.nags():
	case p.Nag == maxNags-1:
		remarks = append(remarks, v.Say(wording.LastNag))
	default:
		remarks = append(remarks, v.Say(wording.SayDone))
	}
	return remarks
}

// plain keeps only the characters that every server accepts.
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

// missed counts the earlier runs that an attempt stands for.
func (a attempt) missed() int {
	if a.Nag > 0 {
		return 0
	}
	return a.Count - 1
}
