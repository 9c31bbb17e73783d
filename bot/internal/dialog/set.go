package dialog

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// set stores a new reminder, or the title of one that was set without.
func (c *chat) set() {
	if c.held.Target != nil {
		c.giveTitle()
	} else if job, warnings, ok := c.requestedJob(); ok {
		job.Schedule = c.pinned(c.req.Schedule)
		if job = c.withTurns(job); !c.takesNoTurns(job) && c.followThrough(c.restarted(item{owner: c.speaker}), &job) {
			c.setJob(job, warnings)
		}
	}
}

func (c *chat) setJob(job scheduler.Job, warnings []wording.Text) {
	job.Schedule = c.pinned(job.Schedule)
	it, ok := c.addJob(job)
	switch {
	case !ok:
	case c.req.Fields != nil && job.Text != "" && len(warnings) == 0:
		c.say(wording.Verbatim(c.req.JSON(it.Next.In(c.zone()))))
	default:
		c.confirm(it)
		if c.say(warnings...); job.Text == "" && c.req.Question != nil {
			c.ask(*c.req.Question, new(it.subject()))
		}
	}
}

// pinned gives a repeat that others get a zone, so that it does not travel with its owner.
func (c *chat) pinned(s rule.Schedule) rule.Schedule {
	if (c.world.InGroup() || c.req.For.HasOthers()) && s.Zone == "" {
		s.Zone = c.settings.Zone
	}
	return s
}

func (c *chat) newJob(text string) scheduler.Job {
	return scheduler.Job{Text: text, Note: c.req.Note, Room: string(c.world.Room.Token), Talk: true}
}

// requestedJob makes all of a job but its name and schedule. The warnings say
// what could not be granted.
func (c *chat) requestedJob() (job scheduler.Job, warnings []wording.Text, ok bool) {
	job = c.newJob(c.req.Title)
	if job.Agenda = c.req.Mode == intent.ModeAgenda; job.Agenda {
		job.Text, c.req.Nag = c.Voice.Render(wording.AgendaTitle), 0
	}
	if !c.address(&job) || !c.fillSubject(&job) {
		return job, nil, false
	}
	warnings = c.applyOptions(&job)
	return job, warnings, !c.isTooLong(job)
}

// applyOptions sets what the request says of mode, target, priority and nagging.
func (c *chat) applyOptions(job *scheduler.Job) (warnings []wording.Text) {
	if c.req.Mode != "" {
		job.Execute = c.req.Mode == intent.ModeExecute
		if job.Execute && !c.mayRunAssistant(*job) {
			job.Execute, warnings = false, append(warnings, wording.NoAssistant)
		}
	}
	if c.req.Target != "" {
		job.Talk, job.Email = c.req.Target != intent.Email, c.req.Target != intent.Talk
		if obstacle := c.emailObstacle(*job); obstacle != nil {
			job.Talk, job.Email, warnings = true, false, append(warnings, wording.TalkInstead(obstacle))
		}
	}
	switch c.req.Priority {
	case intent.High:
		job.Priority = scheduler.High
	case intent.Low:
		job.Priority = scheduler.Low
	}
	if c.req.Nag > 0 {
		job.Nag = max(c.req.Nag, time.Minute)
	}
	return warnings
}

func (c *chat) emailObstacle(job scheduler.Job) wording.Text {
	switch {
	case !job.Email:
		return nil
	case len(job.Addressees) > 0:
		return wording.EmailOnlyToOwner
	}
	return c.world.NoEmail
}

// fillSubject resolves "about this" and "about 3".
func (c *chat) fillSubject(job *scheduler.Job) bool {
	ref, quote := c.req.Ref, c.held.request().Quote
	switch {
	case quote != nil && (ref.It || job.Text == "" || c.req.Follow.UnlessReplied):
		quoted := c.Voice.Render(wording.Quoted(wording.Raw(quote.Author), wording.Raw(quote.Text)))
		job.Link = quote.Link
		if job.Text == "" {
			job.Text = quoted
		} else {
			job.Note = strings.TrimSpace(job.Note + "\n" + quoted)
		}
	case job.Text != "":
	case len(ref.Numbers) > 0:
		found := c.numbered(ref)
		if found == nil {
			return false
		}
		job.Text, job.Link = found[0].text(), found[0].Job.Link
	case ref.It:
		if it, ok := c.pointedAt(ref); ok {
			job.Text, job.Link = it.text(), it.Job.Link
		}
	}
	return true
}

// isTooLong also says so.
func (c *chat) isTooLong(job scheduler.Job) bool {
	tooLong := max(utf8.RuneCountInString(job.Text), utf8.RuneCountInString(job.Note)) > scheduler.MaxText
	c.say(wording.If(tooLong, wording.TooLong(wording.Count(scheduler.MaxText))))
	return tooLong
}

// addJob names a job and saves it in the speaker's file, unless the same one is there.
func (c *chat) addJob(job scheduler.Job) (item, bool) {
	existing := c.jobsOf(c.speaker)
	if i := slices.IndexFunc(existing, func(it item) bool {
		job.Name = it.Job.Name
		return job.Text != "" && !it.Next.IsZero() && job.Equal(it.Job)
	}); i >= 0 {
		c.refer(existing[i].subject())
		c.say(wording.AlreadySet(c.line(existing[i])))
		return item{}, false
	}
	job.Name = c.newName(job, c.speaker)
	added := c.withJob(c.restarted(item{Entry: scheduler.Entry{ID: scheduler.ID(job.Name)}, owner: c.speaker}), job)
	if added.Next.IsZero() {
		c.say(wording.NeverFires)
		return item{}, false
	}
	c.save(c.speaker, scheduler.Change{ID: added.ID, New: &job})
	return added, true
}

// giveTitle completes a reminder that was set without one.
func (c *chat) giveTitle() {
	it, ok := c.find(*c.held.Target)
	if !ok || it.gone {
		c.say(wording.AlreadyGone)
		return
	}
	job := it.Job
	job.Text, job.Note = c.req.Title, c.req.Note
	if warnings := c.applyOptions(&job); !c.isTooLong(job) {
		c.confirm(c.replace(it, job))
		c.say(warnings...)
	}
}

// alert mentions at once.
func (c *chat) alert() {
	job, warnings, ok := c.requestedJob()
	if !ok {
		return
	}
	if job.Text == "" {
		job.Text = c.Voice.Render(wording.Ping)
	}
	job.Schedule.Once, job.Nag = true, 0
	id, now := fmt.Sprintf("alert/%s/%d", c.world.Room.Token, c.message.ID), c.held.at().In(c.zone())
	c.Alert = &scheduler.Firing{Owner: c.speaker, ID: scheduler.ID(id), Job: job, At: now, Occurrence: now}
	switch {
	case len(warnings) > 0:
		c.say(warnings...)
	case c.req.Fields != nil:
		c.say(wording.Verbatim(c.req.JSON(now)))
	case !job.Talk || job.Execute:
		c.Nod = true
	}
}
