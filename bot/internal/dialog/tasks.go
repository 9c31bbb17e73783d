package dialog

import (
	"slices"

	"tickler/bot/internal/parse"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

func (c *chat) addTask() {
	job, _, ok := c.requestedJob()
	if !ok {
		return
	}
	text := tasks.Clean(job.Text + " " + job.Link)
	if job.Note != "" {
		text += " (" + tasks.Clean(job.Note) + ")"
	}
	task := item{owner: c.speaker, task: text}
	// Only a time can make it a reminder for someone else, or for what is listed already.
	if len(job.Addressees) == 0 && len(c.req.Ref.Numbers) == 0 && text != "" {
		c.Turn.Tasks = append(c.Turn.Tasks, tasks.Edit{Op: tasks.OpAdd, Text: text})
		c.say(wording.TaskAdded, c.voice.Title(text))
		c.say(wording.TaskTime)
	} else {
		c.say(wording.AskWhen)
	}
	c.refer(task.subject())
	c.State.Quote, c.State.Expecting = c.heard.Quote, true
}

// openTasks returns none in a group, where they are not to be shown.
func (c *chat) openTasks() ([]item, bool) {
	if c.Turn.Group {
		return nil, true
	}
	return c.readTasks()
}

func (c *chat) readTasks() (open []item, ok bool) {
	all, err := c.world.Tasks()
	if err != nil {
		c.say(wording.CannotRead, c.voice.Say(Cause(err)))
		return nil, false
	}
	for _, task := range all {
		if !task.Done {
			open = append(open, item{owner: c.speaker, task: task.Text})
		}
	}
	return open, true
}

// candidates returns what words can name: reminders, and tasks if no reminder fits.
func (c *chat) candidates() ([]item, bool) {
	ref, reminders := c.req.Ref, c.visible()
	if ref.Tasks || ref.Words != "" && !slices.ContainsFunc(reminders, c.fitsReference) {
		return c.openTasks()
	}
	return reminders, true
}

func (c *chat) listTasks() {
	open, ok := c.readTasks()
	switch {
	case !ok:
	case len(open) == 0:
		c.tellPrivately(c.voice.Say(wording.NoTasks))
	case c.Turn.Group: // without numbers, which are kept per room
		text, _ := bounded(c.voice, len(open), func(i int) string { return "- " + c.line(open[i]) })
		c.tellPrivately(text)
	default:
		c.add(c.numberedList(open))
	}
}

// tickTwin ticks the task that a reminder was set for, if there is one.
func (c *chat) tickTwin(text string) bool {
	all, _ := c.world.Tasks() // without the list, "done" still ends the nagging
	if !slices.Contains(all, tasks.Task{Text: text}) {
		return false
	}
	c.remove([]item{{task: text}}, tasks.OpTick)
	c.say(wording.TaskDone, c.voice.Title(text))
	return true
}

// changeTask gives a task a reminder, or other words.
func (c *chat) changeTask(it item) {
	switch {
	case c.req.Retimes:
		schedule, question := c.req.Retime(rule.Schedule{Once: true}, it.Next, c.situation(c.heard))
		if question != nil {
			c.askAbout(it, *question)
			return
		}
		c.req = parse.Request{Title: it.task, Schedule: schedule}
		c.set()
	case c.req.Title != "":
		renamed := item{owner: c.speaker, task: tasks.Clean(c.req.Title)}
		c.Turn.Tasks = append(c.Turn.Tasks, tasks.Edit{Op: tasks.OpRemove, Text: it.task})
		c.Turn.Tasks = append(c.Turn.Tasks, tasks.Edit{Op: tasks.OpAdd, Text: renamed.task})
		c.refer(renamed.subject())
		c.say(wording.Changed, c.line(renamed))
	default:
		c.say(wording.Unchanged, c.line(it))
	}
}
