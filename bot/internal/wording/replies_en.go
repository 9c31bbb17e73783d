package wording

// Setting a reminder.
const (
	WillRemind         Phrase = "I'll remind %s %s: %s"
	WillRemindUntitled Phrase = "I'll remind %s %s."
	WillExecute        Phrase = "I'll have the assistant do this %s: %s"
	JustRemindMe       Phrase = `Say "just remind me" for a plain reminder.`
	NoAssistant        Phrase = "I can't have an assistant do that for you, so this is a plain reminder."
	You                Phrase = "you"
	Everyone           Phrase = "everyone"
	and                Phrase = "and"
	untitled           Phrase = "It's time"
	InZone             Phrase = "(%s time)"
	FirstTime          Phrase = "First: %s."
	NextTime           Phrase = "Next: %s."
	NoNextTime         Phrase = "It has no further times."
	ShortLunarMonth    Phrase = "That lunar month has only 29 days, so I took the 29th."
	AlsoByEmail        Phrase = "Here and by email."
	OnlyByEmail        Phrase = "By email."
	TalkInstead        Phrase = "I'll remind in Talk, not by email: %s."
	EmailOnlyToOwner   Phrase = "I email only the person who sets a reminder"
	WillNag            Phrase = `I'll repeat it %s until I hear "done".`
	WithNote           Phrase = "Note: %s"
	DueAlready         Phrase = "I got to this after its time, so it comes right away."
	AlreadySet         Phrase = "That is set already: %s"
	NeverFires         Phrase = "That time would never come, so I set nothing. Please give another."
	TooLong            Phrase = "That is too long: a reminder holds %s characters at most. I set nothing."
	Quoted             Phrase = "%s wrote: %s"
	Ping               Phrase = "Ping!"
	AskWhen            Phrase = "When should I send the reminder?"
	StillUnset         Phrase = "This is not set yet, because I'm waiting for your answer: %s"
	Dropped            Phrase = "OK, I set nothing."
	LeftUnset          Phrase = `(Without an answer, I did nothing about "%s".)`
	StartNoted         Phrase = `Noted. You can now say things like "remind me 20 minutes in".`
)

// Groups.
const (
	NotInThisRoom            Phrase = "I don't see %s in this room, so I set nothing. Ask me in a room that we are all in."
	AskThere                 Phrase = "I remind people only in the room where I'm asked. Add me to that room and ask me there."
	OnlyModeratorsMentionAll Phrase = "In this room only moderators can notify everyone, so I set nothing."
	NotYours                 Phrase = "%s set that one. Only they or a moderator can change it."
	OnlyOwner                Phrase = "Only %s can change that."
	OneOwnerAtATime          Phrase = "Those belong to different people. Please take them one at a time."
	NotForYou                Phrase = "That reminder is for someone else, so it goes on."
	Left                     Phrase = "I won't remind you of this: %s"
	ChangedByModerator       Phrase = "%s, a moderator, changed your reminder."
	LeftByAddressee          Phrase = "%s no longer wants this reminder."
	DoneByAddressee          Phrase = "%s says that it's done."
	AnsweredPrivately        Phrase = "I've answered in our private chat."
	NoGuests                 Phrase = "Sorry, I only work for people who are signed in to this Nextcloud."
)

// Time zones and settings.
const (
	AskZone         Phrase = "Before I set it: is your time zone %s (%s now)? Say yes, or name your city."
	ZoneFirst       Phrase = "I can't take more requests until I know your time zone, so that one is not set."
	AskCity         Phrase = `Which large city is in your time zone? An offset such as UTC+7 works too. Or say "cancel".`
	ZoneUnclear     Phrase = "Sorry, I didn't get that. Say yes if your time zone is %s, or name a large city near you."
	ChangeAfterZone Phrase = "I can make that change once the reminder is set."
	UnknownZone     Phrase = "I can't tell the time zone of %s. Try a large city, or an offset such as UTC+7."
	ZoneSet         Phrase = "Your time zone is %s (%s now)."
	RepeatsFollow   Phrase = "Your personal repeats now go by that clock."
	OneOffsStay     Phrase = `Your one-offs still come at the same moment, which is another time on that clock. Say "list" to check them.`
	LanguageSet     Phrase = "I'll write to you in English."
	LanguageName    Phrase = "English"
	DefaultTimeSet  Phrase = "When you name only a day, I'll use %s."
	Settings        Phrase = "Time zone: %s\nLanguage: %s\nDefault time: %s"
	Guessed         Phrase = "%s (my guess)"
	NoDefaultTime   Phrase = "none, so I ask"
)

// Lists and history.
const (
	NothingSet    Phrase = `You have no reminders. Try "remind me tomorrow at 9am to call Ann".`
	NothingInRoom Phrase = "This room has no reminders."
	NothingOn     Phrase = "No reminders on %s."
	AndMore       Phrase = "… and %s more."
	ForWhom       Phrase = "for %s"
	ByWhom        Phrase = "set by %s"
	InRoom        Phrase = "in %s"
	MarkAssistant Phrase = "by the assistant"
	MarkNowhere   Phrase = "not sent anywhere"
	MarkEmail     Phrase = "by email"
	MarkNag       Phrase = "until done"
	MarkUnsaved   Phrase = "not saved yet"
	AwaitingDone  Phrase = `Waiting for "done"`
	BeingSent     Phrase = "Being sent"
	IsPaused      Phrase = "Paused"
	WillNotFire   Phrase = "No further times"
	WasPast       Phrase = "Past (%s), will not fire"
	NoHistory     Phrase = "Nothing has fired lately."
	Arrived       Phrase = "arrived"
	ArrivedLate   Phrase = "arrived late, %s"
	StillTrying   Phrase = "still trying"
	DidNotArrive  Phrase = "did not arrive"
)

// Commands.
const (
	Which            Phrase = "Which one? Say its number."
	NoMatch          Phrase = `I found nothing like "%s". Say "list" to see what is set.`
	NoneFits         Phrase = `I found no such reminder. Say "list" to see what is set.`
	NoSuchNumber     Phrase = `I haven't shown you a number %s. Say "list" or "tasks" first.`
	NumberGone       Phrase = "Number %s has already fired or been removed."
	AlreadyGone      Phrase = "That one has already fired or been removed."
	Cancelled        Phrase = "Cancelled: %s"
	AskCancelAll     Phrase = "%s\n\nCancel all %s? Say yes or no."
	AskCancelSeries  Phrase = "That one comes at other times too: %s\nCancel them all? Say yes or no."
	AskCancelOne     Phrase = "There is only this: %s\nCancel it? Say yes or no."
	CancelledAll     Phrase = `Cancelled all %s. Say "undo" to get them back.`
	OnlyThatDay      Phrase = `The repeat goes on. To end it for good, say "cancel it".`
	StillSet         Phrase = "Still set: %s"
	NothingChanged   Phrase = "OK, I changed nothing."
	Changed          Phrase = "Changed: %s"
	MovedOneRun      Phrase = "Moved just this once: %s\nIt does not come on %s."
	Unchanged        Phrase = "It stays as it is: %s"
	Snoozed          Phrase = "I'll remind you again %s: %s"
	SnoozedFor       Phrase = "I'll remind %s again %s: %s"
	NothingToSnooze  Phrase = `No such reminder has come lately. To put off one that is still ahead, say "move it to 5pm".`
	Done             Phrase = "Done: %s"
	DoneUntilNext    Phrase = "Done: %s\nNext: %s."
	DoneEarly        Phrase = "Done, so I removed it: %s"
	DoneWhat         Phrase = `What is done? Say "tasks" or "list", then "done" and its number.`
	Skipped          Phrase = "Skipping %s: %s\n%s"
	NothingToSkip    Phrase = "No repeat is still to come on %s."
	NotThen          Phrase = "That one does not come then: %s"
	CannotSkipOne    Phrase = `I can skip a whole day of "%s", or its next time (%s), but not one later time. Ask me again once that is the next.`
	UntilWhen        Phrase = `Until when? Please give both days, as in "skip from Friday to 20 March".`
	DoesNotRepeat    Phrase = `That one does not repeat. You can "move" or "cancel" it.`
	Paused           Phrase = "Paused: %s"
	OneOffsStillCome Phrase = "Your one-offs still come."
	PausedUntil      Phrase = "Paused until %s: %s\n%s"
	SayResume        Phrase = `Say "resume" to go on.`
	NothingToPause   Phrase = "You have no personal repeats to pause here."
	Resumed          Phrase = "Resumed: %s"
	NothingPaused    Phrase = "I found nothing that is paused."
	Undone           Phrase = "Undone."
	Restored         Phrase = "Restored: %s"
	TooLateToRestore Phrase = "Its time has passed, so I can't restore: %s"
	NothingToUndo    Phrase = "There is nothing to undo."
	FirstSetting     Phrase = `That setting had no earlier value. Tell me another, or remove its line from your file (say "file").`
	UndoThere        Phrase = "Your last change was to someone else's reminder. A moderator can undo it in its room."
)

// Tasks.
const (
	TaskAdded    Phrase = "Added to your tasks: %s"
	TaskTime     Phrase = "If you want a reminder too, tell me when."
	TaskDone     Phrase = "Ticked off: %s"
	TaskReopened Phrase = "Open again: %s"
	TaskRemoved  Phrase = "Removed from your tasks: %s"
	NoTasks      Phrase = `You have no open tasks. Try "add milk to my tasks".`
)

// Deliveries.
const (
	Reminder         Phrase = "Reminder: %s"
	AssistantAnswers Phrase = "From the assistant, for: %s"
	SetBy            Phrase = "Set by %s."
	ComingUp         Phrase = "This is for %s."
	Late             Phrase = "Late: this was due %s."
	MissedOne        Phrase = "1 earlier run was missed."
	MissedMany       Phrase = "%s earlier runs were missed."
	SayDone          Phrase = `Say "done" or react with ✅ to stop me.`
	LastNag          Phrase = "This is the last time that I ask."
	OverCap          Phrase = "You are past %s reminders an hour, so these come together:"
	OpenInTalk       Phrase = "Open in Talk: %s"
	BotNotInRoom     Phrase = "This comes here because I'm not in the room that it was meant for."
	BotMayNotPost    Phrase = "This comes here because I can't post in the room that it was meant for."
	OwnerNotInRoom   Phrase = "This comes here because you are not in the room that it was meant for."
	OwnerMayNotPost  Phrase = "This comes here because you can't post in the room that it was meant for."
	TextRejected     Phrase = "The server refused this message, so I send it here without its special characters."
	InternalError    Phrase = `I couldn't send or save something for you, because of a fault in the bot. Please check your reminders with "list", and tell your admin.`
	NotEmailed       Phrase = "I couldn't email this: %s."
	EmailFailed      Phrase = `I couldn't email you "%s": %s.`
	NoMailServer     Phrase = "I have no mail server"
	NoAddress        Phrase = "your Nextcloud profile shows me no email address"
	MailRefused      Phrase = "the mail server refused it"
	MailServerDown   Phrase = "the mail server has been failing for an hour"
	RunFailed        Phrase = `The assistant did not finish "%s": %s. I won't repeat this run.`
	RunInterrupted   Phrase = "I was restarted while it ran"
	RunOverdue       Phrase = "it was overdue, and I can't tell whether it has run already"
)

// Files.
const (
	Folder          Phrase = `Your reminders and tasks are in Files, in "%s". You can edit them there too: %s`
	NotShared       Phrase = "I keep your reminders safe, but the server won't let me share their folder with you. Please tell your admin."
	ShareDelayed    Phrase = "I can't share your folder just now. I'll keep trying, and send you the link."
	NotSavedYet     Phrase = "That is not saved yet: %s I'll keep trying, and confirm when it is saved."
	NotSaved        Phrase = "That is not saved, and I've given up: %s"
	CannotRead      Phrase = "I can't read your file just now: %s"
	StorageFull     Phrase = "my storage is full. Please tell your admin."
	FileLocked      Phrase = "your file is locked by an editor. Please close it there."
	NoAccess        Phrase = "I have no access to your file. Please tell your admin."
	FileTooLarge    Phrase = "your file is at its limit (1 MiB, or 2,000 jobs). Please remove something from it."
	GoneMeanwhile   Phrase = "that reminder has left your file in the meantime."
	FileUnreadable  Phrase = `I can't make sense of your file. Say "file" for a link, and save it as plain UTF-8 text.`
	ServerDown      Phrase = "the server's files can't be reached."
	FileRead        Phrase = "I've read your CRON.md."
	FileHasProblems Phrase = "Your CRON.md needs a look. Until it is mended, a new job with a fault is not set, and an old one runs as before."
	FileMended      Phrase = "Your CRON.md is in order again."
	FileUnusable    Phrase = "I can't use your CRON.md as it is, so your reminders go on as they were."
	FileReverted    Phrase = "Your last save of CRON.md took back a change that you made in chat. Was it an old editor tab?"
	Added           Phrase = "Added: %s"
	Removed         Phrase = "Removed: %s"
	ProblemAt       Phrase = "Line %s: %s"
	ProblemIn       Phrase = "Line %s, %s: %s"
	ZoneGuessed     Phrase = `I guessed that your time zone is %s. If not, say "my timezone is" and your city.`
	SayUndo         Phrase = `Say "undo" to restore what that save took away.`
)

// Everything else.
const (
	Hello         Phrase = `Hello! Tell me what to remind you of, and when: "remind me in 10 minutes to check the oven". Or say "help".`
	MeantAsZone   Phrase = `If that is where you are, say "my timezone is %s".`
	NotUnderstood Phrase = `Sorry, I didn't get that. Try "remind me tomorrow at 3pm to call Ann", "list" or "help".`
	DoneOrSnooze  Phrase = `You can answer a reminder with "done" or "snooze 10 minutes".`
	NotAnAnswer   Phrase = `Sorry, I didn't get that. %s Or say "never mind".`
	Help          Phrase = `I set reminders. For example:
- "remind me in 10 minutes to check the oven"
- "remind me Friday at 3pm to call Ann"
- "every weekday at 9am remind me to take my pill until I say done"
- "add milk to my tasks"

To manage them: "list", "cancel 2", "move 2 to Friday 3pm", "skip today", "pause", "undo".
When one comes: "snooze 1h" or "done".
Also: "tasks", "history", "settings", "file". In a group, mention me.`
	EditIgnored Phrase = `I don't follow edits: I went by your message as you first sent it. To correct me, send a new one, such as "no, 4pm".`
	NotAllowed  Phrase = "Sorry, I'm not switched on for your account. Your admin can change that."
	TooFast     Phrase = "That is more than I can take at once. I ignore this message and those right after it: please wait a minute, then send them again."
)
