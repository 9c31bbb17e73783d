package dialog

import (
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/marks"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// Snapshot is all that a decision knows besides the conversation.
type Snapshot struct {
	// Now is in the speaker's zone, or else in a guess at it.
	Now  time.Time
	Room nextcloud.Room
	// Members are those of a group.
	Members  []nextcloud.Participant
	Person   Person
	Settings scheduler.Settings
	// LoadErr is why the speaker's CRON.md could not be read, if it never has been.
	LoadErr error
	// Owners are the speaker and, in a group, the members who have jobs there. In private,
	// the others are there with only those jobs that name the speaker or everyone.
	Owners map[scheduler.Owner]Owner
	// Deliveries are the speaker's and those to the speaker, or in a group that room's, newest first.
	Deliveries []deliver.Delivery
	// Marks are those on the reminders of Owners and Deliveries, newest first. Not all may be shown.
	Marks []marks.Mark
	// MarksLostUntil is when a backup was last restored, or zero.
	MarksLostUntil time.Time
	// LastRecord is the speaker's last change, if there is one to undo.
	LastRecord *Record

	// The rest costs requests to the server, and is filled in only as Needs says.

	Tasks    []tasks.Task
	TasksErr error
	// NoEmail is why the speaker cannot be emailed, if so.
	NoEmail wording.Text
	// Rights are the speaker's, in this group and in those that Reach asks for. RightsErr is why some may be missing.
	Rights    deliver.Rights
	RightsErr error
	// Zones are those of the people in these groups, where they are known.
	Zones map[nextcloud.UserID]*time.Location
}

// Owner is one user's jobs.
type Owner struct {
	Jobs       []Job
	Zone       *time.Location
	MayExecute bool
	Name       string
	Voice      wording.Voice
	// Rooms are the tokens of those that the jobs give by name.
	Rooms map[string]nextcloud.RoomToken
}

// Job is an entry, and whether its last firing is still being sent or repeated.
type Job struct {
	scheduler.Entry
	Sending, Nagging bool
	// Deadline is when someone is told of a run unless it is done, or zero.
	Deadline time.Time
}

// InGroup reports whether others can see the conversation.
func (s Snapshot) InGroup() bool { return s.Room.Type != nextcloud.OneToOne }

// Needs says which of a Snapshot's costly parts a decision may look at.
type Needs struct{ Tasks, Email bool }

// NeedsOf covers a message and the requests that it may complete.
func NeedsOf(m Message, p Pending) (n Needs) {
	drafts := m.Meaning.Drafts()
	n.Tasks = m.Edit != 0
	for _, h := range append([]Held{{Said: m.Exchange}}, p.Held...) {
		for _, said := range h.Said {
			drafts = append(drafts, said.Meaning.Drafts()...)
		}
	}
	for _, d := range drafts {
		mayNameTask := (d.Action == intent.Cancel || d.Action == intent.Change) && d.Ref.Name.Text != ""
		n.Tasks = n.Tasks || d.Action == intent.Done || d.Ref.Tasks || mayNameTask
		n.Email = n.Email || d.Target == intent.Email || d.Target == intent.Both
	}
	return n
}
