package dialog

import (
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
	question := Pending{Kind: AskedForDetail, Held: []Held{c.held}, Question: *c.req.Question}
	// Only a time can make it a reminder for someone else, or for what is listed already.
	if len(job.Addressees) > 0 || len(c.req.Ref.Numbers) > 0 || text == "" {
		question.Question.Optional = false
		c.open(question)
		c.say(wording.AskWhen)
		return
	}
	c.Tasks = append(c.Tasks, tasks.Edit{Op: tasks.OpAdd, Text: text})
	c.refer(item{owner: c.speaker, task: text}.subject())
	c.say(wording.TaskAdded(wording.Title(text)))
	c.say(wording.If(c.open(question), wording.TaskTime))
}

// tasksHere returns no tasks in a group, where they are not to be shown.
func (c *chat) tasksHere() ([]item, bool) {
	if c.world.InGroup() {
		return nil, true
	}
	return c.openTasks()
}

func (c *chat) openTasks() (open []item, ok bool) {
	if err := c.world.TasksErr; err != nil {
		c.say(wording.CannotRead(wording.Cause(err)))
		return nil, false
	}
	for _, task := range c.world.Tasks {
		if !task.Done {
			open = append(open, item{owner: c.speaker, task: task.Text})
		}
	}
	return open, true
}

func (c *chat) listTasks() {
	switch open, ok := c.openTasks(); {
	case !ok:
	case len(open) == 0:
		c.tellPrivately(wording.NoTasks)
	case c.world.InGroup(): // without numbers, which are kept per room
		c.tellPrivately(wording.List{Marker: wording.Dashes, Items: wording.Each(open, c.line)})
	default:
		c.say(c.numberedList(open))
	}
}

// changeTask gives a task a reminder, or other words.
func (c *chat) changeTask(it item) {
	switch {
	case c.req.Retimes:
		job := c.newJob(it.task)
		schedule, question := c.req.Retime(rule.Schedule{Once: true}, it.Next, c.timeSetting())
		if job.Schedule = schedule; question != nil {
			c.askAbout(it, *question)
		} else if !c.isTooLong(job) {
			c.setJob(job, nil)
		}
	case c.req.Title != "":
		renamed := item{owner: c.speaker, task: tasks.Clean(c.req.Title)}
		c.Tasks = append(c.Tasks, tasks.Edit{Op: tasks.OpRemove, Text: it.task}, tasks.Edit{Op: tasks.OpAdd, Text: renamed.task})
		c.refer(renamed.subject())
		c.say(wording.Changed(c.line(renamed)))
	default:
		c.say(wording.Unchanged(c.line(it)))
	}
}
