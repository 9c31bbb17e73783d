package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/marks"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// Decision is the response to a message, and what is to be remembered after it.
type Decision struct {
	// Request is what the message was taken for; Fit, whether as an answer.
	Request intent.Request
	Fit     intent.Fit
	// Parts are those that it dealt with of several requests in one message.
	Parts []intent.Request

	Effects
	// Reply is said once all is saved, a line for each text. Private goes to the user's one-to-one room.
	Reply   []wording.Text
	Private wording.Text
	// Nudge is said later, unless a later message has Answered.
	Nudge wording.Text
	Voice wording.Voice

	State  State
	Person Person
	// Record is what the effects would change; nil leaves the last record to be undone.
	Record *Record
}

// Effects are what is to be done. Each can be repeated after a crash.
type Effects struct {
	// Edit, OthersEdit and Tasks are saved in this order. All below but Recall, Marks and Answered waits for that.
	Edit *scheduler.Edit `json:"edit,omitempty"`
	// OthersEdit is of someone else's file, where Edit is of the speaker's settings.
	OthersEdit *scheduler.Edit `json:"others_edit,omitempty"`
	Tasks      []tasks.Edit    `json:"tasks,omitempty"`

	// About is what a reply to the reply would be about.
	About *deliver.Subject `json:"about,omitempty"`
	// Nod is a 👍 on the message.
	Nod   bool              `json:"nod,omitempty"`
	Alert *scheduler.Firing `json:"alert,omitempty"`
	// Quiet names the reminders whose nagging ends; Recall, those that have
	// fired and are not to arrive.
	Quiet  []deliver.Subject `json:"quiet,omitempty"`
	Recall []deliver.Subject `json:"recall,omitempty"`
	// Await names the runs that have come and get a new deadline; CallOff, the reminders of which nobody is to be told.
	Await   []scheduler.Firing `json:"await,omitempty"`
	CallOff []deliver.Subject  `json:"call_off,omitempty"`
	// Marks are stored at once, so that no nag follows a "done" while a file is being saved.
	Marks []marks.Mark `json:"marks,omitempty"`
	// Notices tell other people what the speaker has done.
	Notices []Notice `json:"notices,omitempty"`
	// ShowFolder shares the user's folder, and tells them where it is.
	ShowFolder bool `json:"show_folder,omitempty"`
	// Answered says that no request is waiting for an answer any more.
	Answered bool `json:"answered,omitempty"`
}

// Notice is for a user's own chat with the bot, and in their language.
type Notice struct {
	To   nextcloud.UserID `json:"to"`
	Text string           `json:"text"`
}

// Writes reports whether a file is changed.
func (e Effects) Writes() bool { return e.Edit != nil || len(e.Tasks) > 0 }

// Responds reports whether the user will see anything of the decision.
func (d Decision) Responds() bool { return len(d.Reply) > 0 || d.Nod || d.Alert != nil || d.ShowFolder }

// Record is what one message or one save by hand has changed. An empty one cannot
// be undone, and keeps "undo" from reaching what came before it.
type Record struct {
	Owner   scheduler.Owner    `json:"owner"`
	At      time.Time          `json:"at"`
	Changes []scheduler.Change `json:"changes,omitempty"`
	Tasks   []tasks.Edit       `json:"tasks,omitempty"`
	// OldSettings are those that a settings command replaced.
	OldSettings *scheduler.Settings `json:"old_settings,omitempty"`
}

// Reversed returns the changes that take some back.
func Reversed(changes []scheduler.Change) (reversed []scheduler.Change) {
	for _, change := range changes {
		reversed = append(reversed, scheduler.Change{ID: change.ID, Old: change.New, New: change.Old})
	}
	return reversed
}

// ownedChange is a change that a request asks for.
type ownedChange struct {
	owner scheduler.Owner
	scheduler.Change
}

// save adds a change, and makes its job what is spoken of.
func (c *chat) save(owner scheduler.Owner, change scheduler.Change) {
	change.At = c.held.at()
	c.changes = append(c.changes, ownedChange{owner, change})
	c.refer(deliver.Subject{Owner: owner, ID: change.ID})
}

// refer makes a subject the "it" of the conversation, and of the reply.
func (c *chat) refer(s deliver.Subject) {
	c.State.It, c.State.ItAt, c.About = &s, c.world.Now, &s
}

// ownEdit returns the edit of the speaker's file, for settings and what follows from them.
func (c *chat) ownEdit() *scheduler.Edit {
	edit := scheduler.Edit{Owner: c.speaker, At: c.message.At}
	if c.Edit != nil {
		edit = *c.Edit // a copy, so that guarded can go back
	}
	c.Edit = &edit
	return c.Edit
}

// cannotBeUndone keeps "undo" from taking back this message, or the one before it.
func (c *chat) cannotBeUndone() { c.Record = &Record{Owner: c.speaker, At: c.message.At} }

// conclude gathers the changes into edits, and adds what follows from the message as a whole.
func (c *chat) conclude() Decision {
	last := c.Edit
	for _, change := range c.changes {
		if last == nil || last.Owner != change.owner {
			if last = (&scheduler.Edit{Owner: change.owner, At: c.message.At}); c.Edit == nil {
				c.Edit = last
			} else {
				c.OthersEdit = last
			}
		}
		last.Changes = withChange(last.Changes, change.Change)
	}
	if c.State.Pending.At.Equal(c.message.At) && c.State.Pending.About == nil {
		c.State.Pending.About = c.About
	}
	c.record(last)
	c.forgetResumed()
	own := c.Edit != nil && c.Edit.Owner == c.speaker
	// Nextcloud says English also of those who have chosen nothing, so that alone is not saved.
	shown := c.Person.Language != "" || c.Person.NextcloudLanguage != locale.English
	if own && c.settings.Language == "" && shown && c.world.LoadErr == nil {
		c.Edit.Settings.Language = string(c.Person.OwnLanguage(c.settings))
	}
	c.ShowFolder = c.ShowFolder || !c.Person.Welcomed && (own || len(c.Tasks) > 0)
	return c.Decision
}

// withChange adds a change. One that goes on from an earlier one joins it, so that "undo" takes back both.
func withChange(changes []scheduler.Change, next scheduler.Change) []scheduler.Change {
	for i, earlier := range changes {
		addsAgain := earlier.New == nil && next.Old == nil
		if earlier.ID == next.ID && (addsAgain || earlier.New != nil && next.Old != nil && earlier.New.Equal(*next.Old)) {
			next.Old = earlier.Old
			return slices.Replace(slices.Clone(changes), i, i+1, next)
		}
	}
	return append(changes, next)
}

func (c *chat) record(edit *scheduler.Edit) {
	r := Record{Owner: c.speaker, At: c.message.At, Tasks: c.Tasks, OldSettings: c.replacedSettings}
	if edit != nil {
		r.Owner, r.Changes = edit.Owner, edit.Changes
	}
	if c.Record == nil && (len(r.Changes)+len(r.Tasks) > 0 || r.OldSettings != nil) {
		c.Record = &r
	}
}

// Failed is the decision for a message that a bug kept from being decided. It
// forgets the conversation, which may be the cause.
func Failed(m Message, state State, world Snapshot) Decision {
	return Decision{
		Reply: []wording.Text{wording.InternalError}, Voice: world.Person.Voice(world.Settings, world.Now),
		Effects: Effects{Answered: true}, State: State{Handled: state.withReceipt(m)}, Person: world.Person,
	}
}
