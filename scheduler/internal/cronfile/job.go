package cronfile

import (
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// Job is one [[jobs]] entry, with its defaults filled in.
type Job struct {
	Name     string        `json:"name"`
	Schedule rule.Schedule `json:"schedule"`

	// Text is the prompt without prefix, addressees and "Reminder:".
	Text string `json:"text"`
	// Addressees are the ids that the prompt mentions: "bob", "all",
	// "group/staff". None means the owner.
	Addressees []string `json:"addressees,omitempty"`
	// Turns are texts of which each turn adds one to Text. With Rota, each mentions one of
	// Addressees. See [Job.ForTurn].
	Turns []string `json:"turns,omitempty"`
	Rota  bool     `json:"rota,omitempty"`
	// Execute says that Text is a prompt for the assistant; Agenda, that the day's runs are posted instead.
	Execute bool `json:"execute,omitempty"`
	Agenda  bool `json:"agenda,omitempty"`

	Talk  bool `json:"talk,omitempty"`
	Email bool `json:"email,omitempty"`
	// Room is a Talk token, or a room's name. Empty means the owner's one-to-one room.
	Room string `json:"room,omitempty"`
	// Direct says that each addressee gets it in their own one-to-one room instead.
	Direct bool `json:"direct,omitempty"`

	Priority Priority      `json:"priority,omitempty"`
	Note     string        `json:"note,omitempty"`
	Link     string        `json:"link,omitempty"`
	Nag      time.Duration `json:"nag,omitempty"`
	Disabled bool          `json:"disabled,omitempty"`

	// EachConfirms says that a run waits for the "done" of each addressee, not of any.
	EachConfirms bool `json:"each_confirms,omitempty"`
	// Tell are the ids of those who are told of a run that is not done after TellAfter, or zero for the usual wait.
	Tell      []string      `json:"tell,omitempty"`
	TellAfter time.Duration `json:"tell_after,omitempty"`
	// UnlessReplied says that it fires only if nobody else has replied to the message of Link.
	UnlessReplied bool `json:"unless_replied,omitempty"`
}

// Equal reports whether two jobs say the same.
func (j Job) Equal(k Job) bool {
	return j.Name == k.Name && j.Schedule.Equal(k.Schedule) && j.Text == k.Text &&
		slices.Equal(j.Addressees, k.Addressees) && slices.Equal(j.Turns, k.Turns) && j.Rota == k.Rota &&
		j.Execute == k.Execute && j.Agenda == k.Agenda &&
		j.Talk == k.Talk && j.Email == k.Email && j.Room == k.Room && j.Direct == k.Direct && j.Priority == k.Priority &&
		j.Note == k.Note && j.Link == k.Link && j.Nag == k.Nag && j.Disabled == k.Disabled &&
		j.EachConfirms == k.EachConfirms && slices.Equal(j.Tell, k.Tell) && j.TellAfter == k.TellAfter &&
		j.UnlessReplied == k.UnlessReplied
}

// WithHolidays returns the job with its owner's holidays, if it counts working days and has none of its own.
func (j Job) WithHolidays(owners rule.Region) Job {
	if j.Schedule.Holidays == "" && owners != "" && j.Schedule.UsesWorkingDays() {
		j.Schedule.Holidays = owners
	}
	return j
}

// Priority is how much a job matters. The zero value is medium.
type Priority string

// The priorities.
const (
	Low    Priority = "low"
	Medium Priority = ""
	High   Priority = "high"
)
