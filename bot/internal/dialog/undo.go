package dialog

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/parse"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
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
	changesSettings := c.req.Action == parse.Settings && c.Turn.Edit != nil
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
	var open, private []string
	note := func(line string, shown bool) {
		if shown {
			open = append(open, line)
		} else {
			private = append(private, line)
		}
	}
	if undo.Settings != (scheduler.Settings{}) {
		c.edit(c.speaker).Settings = undo.Settings
		note(c.restoreSettings(undo.Settings), !c.Turn.Group)
	}
	c.Turn.Tasks = undo.Tasks
	for _, edit := range undo.Tasks {
		note(c.voice.Say(taskPhrases[edit.Op], c.voice.Title(edit.Text)), !c.Turn.Group)
	}
	current := c.world.Jobs(undo.Owner)
	for _, change := range undo.Changes {
		if line, shown := c.undoChange(undo.Owner, change, current); line != "" {
			note(line, shown)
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
	case len(open)+len(private) == 0:
		c.say(wording.NothingToUndo)
	}
	if len(open) > 0 {
		c.add(c.joined(open))
	}
	if len(private) > 0 {
		c.tellPrivately(c.joined(private))
	}
	if c.Turn.Edit != nil {
		c.tellOwner(undo.Owner, wording.ChangedByModerator)
	}
}

var taskPhrases = map[tasks.Op]wording.Phrase{
	tasks.OpAdd: wording.TaskAdded, tasks.OpRemove: wording.TaskRemoved, tasks.OpTick: wording.TaskDone, tasks.OpUntick: wording.TaskReopened,
}

// restoreSettings goes back to earlier settings, and describes them all.
func (c *chat) restoreSettings(old scheduler.Settings) string {
	now := &c.settings
	now.Zone, now.Language, now.DefaultTime = cmp.Or(old.Zone, now.Zone), cmp.Or(old.Language, now.Language), cmp.Or(old.DefaultTime, now.DefaultTime)
	if zone, err := rule.LoadZone(old.Zone); old.Zone != "" && err == nil {
		c.voice.Now = c.voice.Now.In(zone)
	}
	return describeSettings(c.voice, *now)
}

// undoChange makes one change if it still makes sense. It returns what to say, and whether this room may hear it.
func (c *chat) undoChange(owner scheduler.Owner, change scheduler.Change, current []scheduler.Entry) (line string, shown bool) {
	at := slices.IndexFunc(current, func(e scheduler.Entry) bool {
		return e.ID == change.ID && (!e.Fired || change.New == nil && !c.spent(item{Entry: e, owner: owner}))
	})
	if exists := at >= 0; exists != (change.Old != nil) || exists && change.New != nil && current[at].Job.Equal(*change.New) {
		return "", false
	}
	it := item{Entry: scheduler.Entry{ID: change.ID, Since: c.heard.At}, owner: owner}
	if change.New == nil {
		it.Entry = current[at]
	} else {
		it.Job = *change.New
		it.Next = c.next(it, c.heard.At)
	}
	if shown = c.shows(it); owner != c.speaker && (!shown || !c.mayChange(owner)) {
		return "", false
	}
	switch {
	case change.New == nil:
		line = c.farewell(it, wording.Cancelled, wording.TaskRemoved)
		c.recall(it)
	case it.Next.IsZero() && !it.Job.Disabled:
		return c.voice.Say(wording.TooLateToRestore, c.voice.Title(it.Job.Text)), shown
	default:
		line = c.voice.Say(wording.Restored, c.line(it))
	}
	edit := c.edit(owner)
	edit.Changes = append(edit.Changes, change)
	if shown {
		c.refer(it.subject())
	}
	return line, shown
}
