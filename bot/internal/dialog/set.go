package dialog

import (
	"strings"
	"time"
	"unicode/utf8"

	"tickler/bot/internal/parse"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// set stores a new reminder.
func (c *chat) set() {
	if c.req.Completes && c.State.Untitled != nil {
		c.giveTitle()
		return
	}
	job, warnings, ok := c.requestedJob()
	if !ok {
		return
	}
	job.Schedule = c.pinned(c.req.Schedule)
	saved, ok := c.addJob(job)
	if !ok {
		return
	}
	if c.req.Fields != nil && job.Text != "" && len(warnings) == 0 {
		c.add(nextcloud.Escape(c.req.JSON(saved.Next.In(c.voice.Now.Location()))))
		return
	}
	c.confirm(saved)
	for _, warning := range warnings {
		c.add(warning)
	}
	if job.Text != "" {
		c.closeOptionalQuestion()
	} else if c.req.Question != nil {
		c.State.Untitled = new(saved.subject())
		c.ask(*c.req.Question)
	}
}

// pinned gives a group's repeat a zone, so that it does not travel with its owner.
func (c *chat) pinned(s rule.Schedule) rule.Schedule {
	if c.Turn.Group && s.Zone == "" {
		s.Zone = c.settings.Zone
	}
	return s
}

// closeOptionalQuestion is for a request whose gap the bot has filled by itself.
func (c *chat) closeOptionalQuestion() {
	if c.req.Question != nil {
		c.State.Memory = parse.Memory{}
	}
}

// requestedJob makes all of a job but its name and schedule. The warnings say
// what could not be granted.
func (c *chat) requestedJob() (job scheduler.Job, warnings []string, ok bool) {
	job = scheduler.Job{Text: c.req.Title, Note: c.req.Note, Room: string(c.room.Token), Talk: true}
	if job.Addressees, ok = c.addressees(); !ok || !c.fillSubject(&job) {
		c.State.Memory = parse.Memory{}
		return job, nil, false
	}
	warnings = c.applyOptions(&job)
	return job, warnings, c.fits(job)
}

// applyOptions sets what the request says of mode, target, priority and nagging.
func (c *chat) applyOptions(job *scheduler.Job) (warnings []string) {
	switch c.req.Mode {
	case parse.ModeNotify:
		job.Execute = false
	case parse.ModeExecute:
		// Quoted words are someone else's, and must never become a prompt.
		if job.Execute = job.Link == "" && job.Text != "" && c.world.MayExecute(c.speaker); !job.Execute {
			warnings = append(warnings, c.voice.Say(wording.NoAssistant))
		}
	}
	if c.req.Target != "" {
		job.Talk, job.Email = c.req.Target != parse.Email, c.req.Target != parse.Talk
		if obstacle := c.emailObstacle(*job); obstacle != "" {
			job.Talk, job.Email = true, false
			warnings = append(warnings, c.voice.Say(wording.TalkInstead, c.voice.Say(obstacle)))
		}
	}
	switch c.req.Priority {
	case parse.High:
		job.Priority = scheduler.High
	case parse.Low:
		job.Priority = scheduler.Low
	}
	if c.req.Nag > 0 {
		job.Nag = max(c.req.Nag, time.Minute)
	}
	return warnings
}

func (c *chat) emailObstacle(job scheduler.Job) wording.Phrase {
	switch {
	case !job.Email:
		return ""
	case len(job.Addressees) > 0:
		return wording.EmailOnlyToOwner
	}
	return c.world.NoEmail()
}

// fillSubject resolves "about this" and "about 3".
func (c *chat) fillSubject(job *scheduler.Job) bool {
	ref, quote := c.req.Ref, c.heard.Quote
	switch {
	case quote != nil && (ref.It || job.Text == ""):
		quoted := c.voice.Say(wording.Quoted, quote.Author, quote.Text)
		job.Link = quote.Link
		if job.Text == "" {
			job.Text = quoted
		} else {
			job.Note = strings.TrimSpace(job.Note + "\n" + quoted)
		}
	case job.Text != "":
	case len(ref.Numbers) > 0:
		found, ok := c.numbered(ref.Numbers[:1])
		if !ok {
			return false
		}
		job.Text, job.Link = found[0].text(), found[0].Job.Link
	case ref.It:
		if it, ok := c.pointedAt(); ok {
			job.Text, job.Link = it.text(), it.Job.Link
		}
	}
	return true
}

func (c *chat) fits(job scheduler.Job) bool {
	if max(utf8.RuneCountInString(job.Text), utf8.RuneCountInString(job.Note)) > scheduler.MaxText {
		c.State.Memory = parse.Memory{}
		c.say(wording.TooLong, wording.Number(scheduler.MaxText))
		return false
	}
	return true
}

// addJob names a job and saves it in the speaker's file, unless its twin is there.
func (c *chat) addJob(job scheduler.Job) (item, bool) {
	existing := c.world.Jobs(c.speaker)
	for _, e := range existing {
		twin := job
		if twin.Name = e.Job.Name; job.Text != "" && !e.Unsaved && !e.Next.IsZero() && twin.Equal(e.Job) {
			found := item{Entry: e, owner: c.speaker}
			c.refer(found.subject())
			c.say(wording.AlreadySet, c.line(found))
			return item{}, false
		}
	}
	job.Name = c.newName(job, existing)
	added := item{Entry: scheduler.Entry{ID: scheduler.ID(job.Name), Job: job, Since: c.heard.At}, owner: c.speaker}
	if added.Next = c.next(added, c.heard.At); added.Next.IsZero() {
		c.say(wording.NeverFires)
		return item{}, false
	}
	c.save(c.speaker, scheduler.Change{ID: added.ID, New: &job})
	return added, true
}

// giveTitle completes a reminder that was set without one.
func (c *chat) giveTitle() {
	it, ok := c.find(*c.State.Untitled)
	if !ok || it.gone {
		c.say(wording.AlreadyGone)
		return
	}
	job := it.Job
	if job.Text, job.Note = c.req.Title, c.req.Note; c.fits(job) {
		c.confirm(c.replace(it, job))
	}
}

// alert mentions at once.
func (c *chat) alert() {
	job, warnings, ok := c.requestedJob()
	if !ok {
		return
	}
	if job.Text == "" {
		job.Text = c.voice.Say(wording.Ping)
	}
	job.Schedule.Once, job.Nag = true, 0
	now := c.situation(c.heard).Now
	c.Turn.Alert = &scheduler.Firing{Owner: c.speaker, ID: scheduler.ID("alert/" + c.Turn.Key), Job: job, At: now, Occurrence: now}
	switch {
	case len(warnings) > 0:
		c.add(strings.Join(warnings, "\n"))
	case c.req.Fields != nil:
		c.add(nextcloud.Escape(c.req.JSON(now)))
	case !job.Talk || job.Execute:
		c.Turn.Nod = true
	}
}
