package intent

import (
	"time"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/when"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// Action is what kind of request a message is.
type Action string

// The actions, as `tickler parse --jsonl` names them.
const (
	Remind   Action = "remind"
	Schedule Action = "schedule"
	Notify   Action = "notify"
	Task     Action = "task"
	Ask      Action = "ask"
	List     Action = "list"
	Cancel   Action = "cancel"
	Change   Action = "change"
	Snooze   Action = "snooze"
	Done     Action = "done"
	Skip     Action = "skip"
	Pause    Action = "pause"
	Resume   Action = "resume"
	Undo     Action = "undo"
	Settings Action = "settings"
	History  Action = "history"
	File     Action = "file"
	Help     Action = "help"
	Other    Action = "other"
)

// Remark is what a message of action Other is, where that is known.
type Remark string

// The remarks.
const (
	Thanks     Remark = "thanks" // also "ok" and "got it" where nothing was asked
	Greeting   Remark = "greeting"
	Yes        Remark = "yes"
	No         Remark = "no"          // also "never mind", which closes the open question
	StartNamed Remark = "start-named" // "the meeting started at 2:10"
	Feature    Remark = "feature"     // something that the bot cannot be asked for: "make it louder"
	WhichDate  Remark = "whichDate"   // "what is the lunar date?", with the day in From
	QuietHours Remark = "quietHours"  // for all reminders, which the bot does not have
	Foreign    Remark = "foreign"     // in no language of the bot's
	Choice     Remark = "choice"      // a bare "2" or "the second one", in Ref.Numbers
)

// Request is what a message asks for.
type Request struct {
	Action Action
	Remark Remark
	// Agrees says that the message is a yes where one was asked for: "yes", "ok".
	Agrees bool
	// Drops says that it gives up what was being asked about: "never mind".
	Drops bool
	// Language is empty if the message does not show one ("2", "9h", "ok").
	Language locale.Code
	// TwelveHour says that the user wrote am or pm; TwentyFourHour, 15:00 or 15h.
	TwelveHour, TwentyFourHour bool

	// Title is the subject; for Change, the new one.
	Title      string
	Note       string
	Priority   Priority
	Recurrence Recurrence
	Mode       Mode
	Target     Target
	// Nag is the gap between repeats until someone says done; 0 for none.
	Nag    time.Duration
	Follow FollowThrough

	// Schedule is the timing of Remind and Schedule, and of a Snooze that names
	// one. A repeat has a Zone only if the user named one.
	Schedule rule.Schedule
	// NeedsZone says that the result depends on the user's zone.
	NeedsZone bool
	// Lunar says that the user gave a lunar date; ShortMonth, that its 30th became the 29th.
	Lunar, ShortMonth bool

	// For says whom to remind, if not the speaker alone. In a command, Speaker is the "me" of
	// "stop reminding me" and "remind me again".
	For Audience
	// Turns says who or what takes turns.
	Turns Turns
	// Leftover is words that look like an instruction which the bot cannot act on.
	Leftover string
	// Question is the one thing to ask. With any action but Ask it is optional:
	// the request is carried out all the same.
	Question *Question
	// Fields are the JSON fields asked for; nil for an answer in words.
	Fields []Field

	// Ref names what a command is about. With Remind it is the "this" of "remind
	// me about this", or the task of "remind me about 3".
	Ref Reference
	// From and Until are the days (both included) of a List; zero if none were named.
	From, Until rule.Date
	// Days are those of a Skip, and of a Pause that does not simply begin now.
	Days []Stretch
	// Resumes is when a Pause ends; zero for one without end.
	Resumes rule.Local
	// Retimes says that a Change names a new time: see Retime.
	Retimes bool
	// Adds says that the new time comes on top of the old ones.
	Adds bool
	// Swaps are the words of a Change that take the place of Ref.Name in the title: "not the bank, the post office".
	Swaps string `json:",omitempty"`
	// OnlyQuiet says that a Done ends the nagging, and does not say that the thing was done.
	OnlyQuiet bool
	// AfterRun says that a Done can only be about a reminder that has come.
	AfterRun bool
	// Unsure says that a Cancel was only implied, and needs a yes.
	Unsure bool
	// Set is what a Settings request changes; the zero value shows them.
	Set Preferences

	// When is what was said about the time, before it was worked out.
	When when.Spec
}

// Missing is what a question is about, as `tickler parse --jsonl` names it.
type Missing string

// What can be missing.
const (
	MissingTime  Missing = "datetime"
	MissingTitle Missing = "title"
)

// Question is the one thing to ask about a request.
type Question struct {
	About Missing `json:"about"`
	// Optional says that the request is carried out without an answer.
	Optional bool `json:"optional,omitempty"`
	// Subject is the title so far, and Lunar says that its date was a lunar one.
	Subject string `json:"subject,omitempty"`
	Lunar   bool   `json:"lunar,omitempty"`
	// Doubt says what is wrong with the time.
	when.Doubt
}

// Stretch is a run of days.
type Stretch = when.Stretch

// Priority is how much a reminder matters.
type Priority string

// The priorities.
const (
	Low    Priority = "low"
	Medium Priority = "medium"
	High   Priority = "high"
)

// Recurrence is the kind of repeat.
type Recurrence string

// The recurrences.
const (
	Once    Recurrence = "once"
	Hourly  Recurrence = "hourly"
	Daily   Recurrence = "daily"
	Weekly  Recurrence = "weekly"
	Monthly Recurrence = "monthly"
	Yearly  Recurrence = "yearly"
	Custom  Recurrence = "custom"
)

// Mode says who acts when the time comes. In a Change, empty keeps the old one.
type Mode string

// The modes.
const (
	ModeNotify  Mode = "notify"
	ModeExecute Mode = "execute"
	ModeAgenda  Mode = "agenda"
)

// Target is where a reminder goes. In a Change, empty keeps the old one.
type Target string

// The targets.
const (
	Talk  Target = "talk"
	Email Target = "email"
	Both  Target = "both"
)

// Audience is whom a reminder is for.
type Audience struct {
	// Names are the addressees as written, without the @: `@"mai tran"`, "@bob"
	// and the "Bob" of "remind Bob to".
	Names    []string
	Everyone bool
	// Us says that in private, Everyone is only the speaker: "give us a nudge".
	Us bool
	// Speaker says that the speaker is among them: "remind me and @bob".
	Speaker bool
	// Room is the name of one that it is to come in: "remind #general".
	Room string
	// ZoneOf is the name in "at 9 Bob's time".
	ZoneOf string

	// Changes says that a Change is of the addressees. Those above are added, or with
	// Instead take the place of all, unless some are named to be taken off.
	Changes, Instead bool
	Without          []string
	WithoutSpeaker   bool
}

// Turns is what differs from one run of a series to the next.
type Turns struct {
	Texts []string
	// Rota says that the addressees take turns. SpeakerAt is the speaker's place among them, if they have one.
	Rota      bool
	SpeakerAt int
}

// Any says that there are turns.
func (t Turns) Any() bool { return len(t.Texts) > 0 || t.Rota }

// HasOthers says that it is for more than the speaker.
func (a Audience) HasOthers() bool { return len(a.Names) > 0 || a.Everyone || a.Room != "" }

// Reference names reminders or tasks. The zero value is "it", or nothing at all.
type Reference struct {
	Numbers []int
	Name    Name
	// Context is the rest of the message, which may name more, or what Name only points to.
	Context Name
	// Strict says that a title which lacks a word of Name is meant only if the user says so.
	Strict bool
	// Weekdays are those that a change or a skip is for, every week: "on Fridays".
	Weekdays rule.Set
	// Day and Clock pick by the time: "cancel tomorrow's 3pm reminder".
	Day   rule.Date
	Clock *rule.Clock
	// LastDay, if set, makes a stretch of Day: "next week's".
	LastDay rule.Date
	// Rough says that Clock stands for a part of the day; EitherHalf, that it may be am or pm.
	Rough, EitherHalf bool
	// Replaced is the time of day that a change replaces, in each half that it may be in: "from 8 to 9". It picks a run, and no reminder.
	Replaced []rule.Clock
	// PartsOfDay are those that were named. A skip or a cancel is for all the runs in them.
	PartsOfDay []when.Hours
	// Recurs says that Day was given as a weekday or a day of the month, and so may name a series.
	Recurs bool
	// Warning picks one of several by how long before the event it comes: "the day before one".
	Warning *when.Spec
	// OneRun says that a series is meant "just this once".
	OneRun bool
	All    bool
	// It says that the user said "it", "this" or "that", rather than nothing.
	It bool
	// What kind of thing is meant, where that is said.
	Tasks, Reminders, Repeats, OneOffs bool
}

// IsBare says that it names nothing, or only "it".
func (r Reference) IsBare() bool {
	return len(r.Numbers) == 0 && r.Name.Text == "" && r.Day.IsZero() && r.Clock == nil && !r.All && !r.Repeats && !r.OneOffs
}

// Preferences are a user's settings. A zero field is not set.
type Preferences struct {
	Zone string
	// UnknownZone is a place that was named and is not known, or has several zones.
	UnknownZone string
	Language    locale.Code
	DefaultTime *rule.Clock
	// TwelveHour and TwentyFourHour choose the clock.
	TwelveHour, TwentyFourHour bool
	// Snooze points to zero if no length was given.
	Snooze *time.Duration
	// ShowInCalendar switches the copy of the reminders in the user's calendar.
	ShowInCalendar scheduler.Toggle
	// Refuses and Accepts are about all reminders from the people in For.
	Refuses, Accepts bool
	// Holidays is the code of a region, or the words for one that is not known.
	Holidays string
}
