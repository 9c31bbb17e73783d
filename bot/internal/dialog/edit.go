package dialog

import (
	"slices"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// An edited message is decided again, with the jobs shown as they were before it.
// What it did at first is taken back only together with what it does now, so an
// edit that leads to a question or a refusal loses nothing.

// takenBack is what an outdated exchange did, and the changes that reverse it.
type takenBack struct {
	exchange
	reversal []scheduler.Change
	// items are the jobs of the reversal as they stand, or as they would if they are gone.
	items []item
}

// followEdit takes an edited message. latest is the one that the speaker last sent or edited.
func (c *chat) followEdit(latest nextcloud.MessageID) {
	m := c.message
	e, known := c.State.exchangeWith(m.ID)
	e, h := e.whole(), Held{Said: m.Exchange}
	if !known {
		h.Said = []Message{m}
	}
	c.held = h
	req := c.threadOf(Held{Said: h.Said[:1]}).Request()
	c.adoptStyle(req)
	sets := h.asksForNew(req)
	// "It" and the numbers of a list mean what they did only until something else is said.
	inContext := e.has(latest) && !c.deliveredSince(e.At) || !known && !m.Answered

	switch changed, stands := c.changedSince(e); {
	case e.Final, !sets && !inContext && !e.Sets:
		c.say(wording.If(req.Remark != intent.Thanks || e.didSomething(), wording.EditIgnored))
	case c.world.LoadErr != nil:
		c.say(wording.CannotRead(wording.Cause(c.world.LoadErr)))
	case !known && m.Answered:
		c.askAboutEdit(h, wording.EditOfForgotten(wording.Title(m.Text)))
	case !sets && e.Sets && e.didSomething():
		c.offerToCancel(e)
	case !sets && !inContext:
		c.say(wording.EditIgnored)
	case !stands && len(changed) > 0:
		c.askAboutEdit(h, wording.EditOfChanged(wording.List{Items: wording.Each(changed, c.shownLine)}, wording.Title(m.Text)))
	case !stands:
		c.askAboutEdit(h, wording.EditOfGone(wording.Title(m.Text)))
	default:
		c.replay(h)
	}
}

// changedSince reports whether all that an exchange did is as it was left, and
// has not fired. If not, it returns what is left of that.
func (c *chat) changedSince(e exchange) (left []item, stands bool) {
	stands = true
	for _, change := range e.Changes {
		it, exists := c.ownJob(change.ID)
		if exists {
			left = append(left, it)
		}
		run := c.next(it, e.At)
		fired := it.Fired || !run.IsZero() && !run.After(c.world.Now)
		stands = stands && exists == (change.New != nil) && (!exists || !fired && it.Job.Equal(change.New.WithHolidays(c.settings.Holidays)))
	}
	for _, edit := range e.Tasks {
		stands = stands && (edit.Op != tasks.OpAdd || slices.Contains(c.world.Tasks, tasks.Task{Text: edit.Text}))
	}
	return left, stands
}

// ownJob finds one of the speaker's that has not finished.
func (c *chat) ownJob(id scheduler.ID) (item, bool) {
	for _, it := range c.jobsOf(c.speaker) {
		if it.ID == id && !it.finished() {
			return it, true
		}
	}
	return item{}, false
}

// shownLine is line for an item that may since have become private.
func (c *chat) shownLine(it item) wording.Text {
	if it.task == "" && !c.maySee(it) {
		return wording.NotShownHere
	}
	return c.line(it)
}

func (c *chat) askAboutEdit(h Held, question wording.Text) {
	c.withdraw(h.request().ID)
	c.open(Pending{Kind: AskedToConfirm, Held: []Held{h}, Edited: true})
	c.say(question)
}

// offerToCancel is for a request that has been edited into something else.
func (c *chat) offerToCancel(e exchange) {
	items, _ := c.changedSince(e)
	for _, edit := range e.Tasks {
		items = append(items, item{owner: c.speaker, task: edit.Text})
	}
	if c.withdraw(e.Steps[0].ID); len(items) == 0 {
		c.say(wording.NothingChanged)
		return
	}
	c.askToCancel(wording.EditSetsNothing(wording.List{Items: wording.Each(items, c.shownLine)}), items)
}

// withdraw takes a request out of the open question.
func (c *chat) withdraw(id nextcloud.MessageID) {
	p := &c.State.Pending
	isIt := func(h Held) bool { return h.request().ID == id }
	p.Held, c.queue = slices.DeleteFunc(slices.Clone(p.Held), isIt), slices.DeleteFunc(slices.Clone(c.queue), isIt)
	if len(p.Held) == 0 {
		c.closeQuestion()
	}
}

// replay decides on the messages of an edited exchange again. An answer that was
// not itself edited counts only if the same question comes up.
func (c *chat) replay(h Held) {
	message, first, shown := c.message, h.Said[0], len(c.changes)
	e, _ := c.State.exchangeWith(first.ID)
	asked := e.Steps
	c.withdraw(first.ID)
	c.forgetExchange(first.ID)
	if e = e.whole(); e.didSomething() {
		e.Steps, e.Outdated, e.writes = []step{{Message: first}}, e.writes, writes{}
		c.keepExchange(e)
		c.takeBack(first.ID)
	}

	c.message, c.held = first, Held{Said: h.Said[:1]}
	switch p := c.State.Pending; {
	case first.RepliesToReminder():
		c.held.FollowUp = c.isSureFollowUp()
		c.carryOutHeld(c.held)
	case isWhole(first) || !p.At.Before(first.Sent) || !c.takeAsAnswer():
		c.takeAsNew()
	}
	for i := 1; i < min(len(h.Said), len(asked)); i++ {
		p, reply := c.State.Pending, c.Reply
		if p.Kind != AskedForDetail || p.Held[0].request().ID != first.ID || !p.asks(asked[i].Asked) {
			break
		}
		c.showChanges(c.changes[shown:])
		c.message, c.Reply, shown = h.Said[i], withoutQuestion(reply), len(c.changes)
		if !c.answerDetail(p) {
			c.Reply = reply
			break
		}
	}
	c.message = message
}

// asks reports whether an answer to a question would fit this one. Of several requests, it must be about the same.
func (p Pending) asks(q intent.Question) bool {
	own := p.Question
	return own.About == q.About && own.Reason == q.Reason && own.Words == q.Words && (!p.Held[0].isPart() || own.Subject == q.Subject)
}

// withoutQuestion cuts a reply before its last line, or before it turns to a part that is not set.
func withoutQuestion(reply []wording.Text) []wording.Text {
	end := slices.IndexFunc(reply, func(line wording.Text) bool {
		sentence, _ := line.(wording.Message)
		return sentence.ID == wording.PartNotSet(nil).ID
	})
	if end < 0 {
		end = max(len(reply)-1, 0)
	}
	return slices.Clone(reply[:end])
}

// replacedName is that of the entry which a job of an edited request takes the place of, or empty.
func (c *chat) replacedName(job scheduler.Job, taken map[string]bool) string {
	for _, t := range c.takenBack {
		for _, back := range t.reversal {
			old := back.Old
			if old == nil || taken[old.Name] || old.Name != string(back.ID) || old.Schedule.Once != job.Schedule.Once {
				continue
			}
			if len(t.reversal) == 1 && !c.held.isPart() || old.Text == job.Text || old.Schedule.Equal(job.Schedule) {
				return old.Name
			}
		}
	}
	return ""
}

// takeBack shows the jobs without what a message's exchange did, if that is outdated.
func (c *chat) takeBack(id nextcloud.MessageID) {
	e, _ := c.State.exchangeWith(id)
	if e.Outdated.count() == 0 {
		return
	}
	t := takenBack{exchange: e}
	for _, done := range e.Outdated.Changes {
		it, exists := c.ownJob(done.ID)
		back := scheduler.Change{ID: done.ID, New: done.Old, At: c.message.At}
		if exists {
			back.Old = new(it.Job)
		}
		if done.Old != nil {
			it = c.withJob(c.restarted(item{Entry: scheduler.Entry{ID: done.ID}, owner: c.speaker}), *done.Old)
		}
		if exists || done.New == nil && (!it.Next.IsZero() || it.Job.Disabled) { // only what it removed itself comes back
			t.reversal, t.items = append(t.reversal, back), append(t.items, it)
			c.showChanges([]ownedChange{{c.speaker, back}})
		}
	}
	c.takenBack = append(slices.Clip(c.takenBack), t)
	c.keepExchange(exchange{Steps: e.Steps, At: e.At, writes: e.writes})
}

// replaceOutdated puts the reversal of each outdated exchange ahead of what it does
// now. One that does nothing now keeps what it did. While a part of it is asked about,
// it keeps all that nothing has replaced.
func (c *chat) replaceOutdated() {
	for _, t := range c.takenBack {
		now, _ := c.State.exchangeWith(t.Steps[0].ID)
		if now.count() == t.count() {
			if now.Steps != nil {
				t.Steps = now.Steps
			}
			c.keepExchange(t.exchange)
			c.Reply = append(slices.Clip(c.Reply), wording.If(len(t.reversal)+len(t.Outdated.Tasks) > 0, wording.EditKept))
			continue
		}
		var lines []wording.Text
		var reversal []ownedChange
		p := c.State.Pending
		asking := p.leavesUnset() && slices.ContainsFunc(p.Held, func(h Held) bool { return now.has(h.Said[0].ID) })
		for i, back := range t.reversal {
			it := t.items[i]
			it.Unsaved = false
			isSameJob := func(c scheduler.Change) bool { return c.ID == back.ID }
			again := slices.IndexFunc(now.Changes, isSameJob)
			if asking && back.New == nil && again < 0 {
				now.Outdated.Changes = append(now.Outdated.Changes, only(t.Outdated.Changes, isSameJob)...)
				lines = append(lines, wording.KeptForNow(c.shownLine(it)))
				continue
			}
			switch reversal = append(reversal, ownedChange{c.speaker, back}); {
			case back.New == nil && again >= 0:
				if job := now.Changes[again].New; job == nil || !job.Equal(it.Job) {
					lines = append(lines, wording.EditedFrom(c.shownLine(it)))
				}
			case back.New == nil:
				lines = append(lines, wording.Cancelled(c.shownLine(it)))
				c.recall(it)
			case again < 0:
				lines = append(lines, wording.Restored(c.shownLine(it)))
			}
		}
		for _, edit := range t.Outdated.Tasks {
			if asking && edit.Op == tasks.OpAdd && !slices.Contains(now.Tasks, edit) {
				now.Outdated.Tasks = append(now.Outdated.Tasks, edit)
				lines = append(lines, wording.KeptForNow(wording.Title(edit.Text)))
				continue
			}
			c.Tasks = slices.Insert(c.Tasks, 0, edit.Inverse())
			lines = append(lines, wording.TaskEdit(edit.Inverse()))
		}
		c.keepExchange(now)
		c.changes = append(reversal, c.changes...)
		c.Reply = append([]wording.Text{wording.EditFollowed, wording.List{Items: lines}}, c.Reply...)
	}
	if p := &c.State.Pending; c.message.Edit != 0 && p.At.Equal(c.message.At) {
		p.At, p.About = c.world.Now, c.About // an edit may be noticed late
	}
}
