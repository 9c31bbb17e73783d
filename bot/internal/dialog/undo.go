package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/language"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
)

// undoLife is how long a change can be taken back.
const undoLife = 7 * 24 * time.Hour

// Undo is what would take back a person's last change.
type Undo struct {
	Owner    scheduler.Owner    `json:"owner"`
	At       time.Time          `json:"at"`
	Changes  []scheduler.Change `json:"changes,omitempty"`
	Settings scheduler.Settings `json:"settings,omitzero"`
	Tasks    []tasks.Edit       `json:"tasks,omitempty"`
}

// rememberUndo makes the turn's changes what undo takes back.
func (c *chat) rememberUndo() {
	undo := &Undo{Owner: c.speaker, At: c.heard.At}
	for _, edit := range slices.Backward(c.Turn.Tasks) {
		undo.Tasks = append(undo.Tasks, edit.Inverse())
	}
	if edit := c.Turn.Edit; edit != nil {
		undo.Owner = edit.Owner
		for _, change := range edit.Changes {
			undo.Changes = append(undo.Changes, scheduler.Change{ID: change.ID, Old: change.New, New: change.Old})
		}
	}
	changesSettings := c.req.Action == language.Settings && c.Turn.Edit != nil
	if old, set := c.world.Settings(), c.req.Set; changesSettings {
		if set.Zone != "" {
			undo.Settings.Zone = old.Zone
		}
		if set.Language != "" {
			undo.Settings.Language = old.Language
		}
		if set.DefaultTime != nil {
			undo.Settings.DefaultTime = old.DefaultTime
		}
	}
	switch {
	case c.forGood:
		c.Person.Undo = nil
	case changesSettings, len(undo.Changes)+len(undo.Tasks) > 0:
		c.Person.Undo = undo
	}
}

func (c *chat) undo() {
	undo := c.Person.Undo
	if undo == nil || c.heard.At.Sub(undo.At) > undoLife {
		c.say(wording.NothingToUndo)
		return
	}
	var lines []string
	if undo.Settings != (scheduler.Settings{}) {
		c.edit(c.speaker).Settings = undo.Settings
	}
	c.Turn.Tasks = undo.Tasks
	current := c.world.Jobs(undo.Owner)
	for _, change := range undo.Changes {
		if line := c.undoChange(undo.Owner, change, current); line != "" {
			lines = append(lines, line)
		}
	}
	switch {
	case c.Turn.Writes():
		c.say(wording.Undone)
		c.forGood = true
	case len(undo.Changes) == 0:
		c.say(wording.FirstSetting)
	case undo.Owner != c.speaker:
		c.say(wording.UndoThere)
	case len(lines) == 0:
		c.say(wording.NothingToUndo)
	}
	if len(lines) > 0 {
		text, _ := bounded(c.voice, len(lines), func(i int) string { return lines[i] })
		c.add(text)
	}
	if c.Turn.Edit != nil {
		c.tellOwner(undo.Owner, wording.ChangedByModerator)
	}
}

// undoChange makes one change if it still makes sense, and returns what this room may hear of it.
func (c *chat) undoChange(owner scheduler.Owner, change scheduler.Change, current []scheduler.Entry) string {
	at := slices.IndexFunc(current, func(e scheduler.Entry) bool { return e.ID == change.ID && !e.Fired })
	if exists := at >= 0; exists != (change.Old != nil) || exists && change.New != nil && current[at].Job.Equal(*change.New) {
		return ""
	}
	it := item{Entry: scheduler.Entry{ID: change.ID, Since: c.heard.At}, owner: owner}
	phrase := wording.Restored
	if change.New == nil {
		it.Entry, phrase = current[at], wording.Cancelled
	} else {
		it.Job = *change.New
		it.Next = c.next(it, c.heard.At)
	}
	it.Unsaved = false
	if owner != c.speaker && (!c.shows(it) || !c.mayChange(owner)) {
		return ""
	}
	line := c.voice.Say(phrase, c.line(it))
	if change.New != nil && it.Next.IsZero() && !it.Job.Disabled {
		line = c.voice.Say(wording.TooLateToRestore, c.voice.Title(it.Job.Text))
	} else {
		edit := c.edit(owner)
		edit.Changes = append(edit.Changes, change)
	}
	if !c.shows(it) {
		return ""
	}
	c.refer(it.subject())
	return line
}
