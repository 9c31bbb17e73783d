package cronfile

import (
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
	// Execute says that Text is a prompt for the assistant.
	Execute bool `json:"execute,omitempty"`

	Talk  bool `json:"talk,omitempty"`
	Email bool `json:"email,omitempty"`
	// Room is a Talk token. Empty means the owner's one-to-one room.
	Room string `json:"room,omitempty"`

	Priority Priority      `json:"priority,omitempty"`
	Note     string        `json:"note,omitempty"`
	Link     string        `json:"link,omitempty"`
	Nag      time.Duration `json:"nag,omitempty"`
	Disabled bool          `json:"disabled,omitempty"`
}

// Priority is how much a job matters. The zero value is medium.
type Priority string

// The priorities.
const (
	Low    Priority = "low"
	Medium Priority = ""
	High   Priority = "high"
)

// Settings are the keys above the first job. A zero field is not set.
type Settings struct {
	Zone        string      `json:"zone,omitempty"`
	Language    string      `json:"language,omitempty"`
	DefaultTime *rule.Clock `json:"default_time,omitempty"`
}
