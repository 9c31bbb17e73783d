package parse

import "tickler/bot/internal/parse/grammar"

// The facts that this package reads. Those of time are in package when, and an
// intent.Action, Remark, Priority or Target, or a language's code, is a tag by its own name.
const (
	// The kinds of phrase.
	tagPlain   grammar.Tag = "plain"   // words of the subject, however they look
	tagRequest grammar.Tag = "request" // "remind me"
	tagTime    grammar.Tag = "time"
	tagOption  grammar.Tag = "option"  // priority, target, nagging
	tagPresent grammar.Tag = "present" // "now"
	tagStarted grammar.Tag = "started" // the verb of "it started at 2"
	tagTopic   grammar.Tag = "topic"   // "about"
	tagNote    grammar.Tag = "note"
	tagFields  grammar.Tag = "fields"

	// When a time counts as one.
	tagWeak     grammar.Tag = "weak"     // only beside the request or another time: "sun"
	tagLeading  grammar.Tag = "leading"  // not right after words of the subject: "Mai"
	tagSoft     grammar.Tag = "soft"     // only if there is no better one: "for Friday"
	tagInner    grammar.Tag = "inner"    // it describes the subject: "the 3pm meeting"
	tagBound    grammar.Tag = "bound"    // only in a series, or beside the request: "for 2 weeks"
	tagComing   grammar.Tag = "coming"   // a bound that makes a series wherever it stands: "for the next 3 days"
	tagAnywhere grammar.Tag = "anywhere" // it adds to the request's time wherever it stands: "or the Friday before"
	tagEvent    grammar.Tag = "event"    // a lead that goes on with what it is before
	tagAfter    grammar.Tag = "after"    // an offset that may count from a start instead: "after 45 minutes"
	tagSubject  grammar.Tag = "subject"  // words of the subject inside a lead or a request
	tagLength   grammar.Tag = "length"   // an offset with no "in"
	tagBorrowed grammar.Tag = "borrowed" // also another language's, and so no sign of this one

	// Those of package when that also bear on which time is the request's.
	tagStep      grammar.Tag = "step"
	tagRepeats   grammar.Tag = "repeats"
	tagTimes     grammar.Tag = "times"
	tagCron      grammar.Tag = "cron"
	tagWeekday   grammar.Tag = "weekday"
	tagFrom      grammar.Tag = "from"
	tagUntil     grammar.Tag = "until"
	tagShift     grammar.Tag = "shift"
	tagAhead     grammar.Tag = "ahead"
	tagMark      grammar.Tag = "mark"
	tagAnd       grammar.Tag = "and"
	tagUnread    grammar.Tag = "unread"
	tagVague     grammar.Tag = "vague"
	tagGone      grammar.Tag = "gone"
	tagLatest    grammar.Tag = "latest"
	tagMemorial  grammar.Tag = "memorial"
	tagThatDay   grammar.Tag = "thatDay"
	tagLunar     grammar.Tag = "lunar"
	tagGregorian grammar.Tag = "gregorian"
	tagRegion    grammar.Tag = "region"

	// Of a request.
	tagIntent     grammar.Tag = "intent"  // no reminding verb: "I need to"
	tagEcho       grammar.Tag = "echo"    // only after another request: "set a 5pm alarm"
	tagChore      grammar.Tag = "chore"   // after "remind me", it is what to do: "đặt lịch khám"
	tagSplit      grammar.Tag = "split"   // the rest of its verb comes later: "stell einen Wecker ... ein"
	tagVerbEnd    grammar.Tag = "verbEnd" // that rest, which is the subject's after any other request
	tagAnew       grammar.Tag = "anew"    // "remind me again"
	tagAlert      grammar.Tag = "alert"   // alone, it means now: "ping me"
	tagTimer      grammar.Tag = "timer"   // a length is its time, wherever that stands
	tagTask       grammar.Tag = "task"
	tagListed     grammar.Tag = "listed" // "to my list", which needs its "add"
	tagNearby     grammar.Tag = "nearby" // an option only beside the request: "here"
	tagNag        grammar.Tag = "nag"
	tagJSON       grammar.Tag = "json"
	tagExecute    grammar.Tag = "execute"
	tagAgenda     grammar.Tag = "agenda" // it posts the day's reminders, and has no subject
	tagName       grammar.Tag = "name"
	tagSpeaker    grammar.Tag = "speaker"
	tagEveryone   grammar.Tag = "everyone"
	tagRoom       grammar.Tag = "room"       // the name of one
	tagUntimed    grammar.Tag = "untimed"    // an instruction only where no time is named: "when the price drops"
	tagUndated    grammar.Tag = "undated"    // an instruction unless the request names its day: "it is a 5 day course"
	tagDayless    grammar.Tag = "dayless"    // an instruction only in a repeat that names no day: "monthly, around the middle"
	tagAfterTopic grammar.Tag = "afterTopic" // an instruction only where the subject is a thing: "about the clinic and text Bob"
	tagStatement  grammar.Tag = "statement"  // a topic whose times are its own: "that"
	tagReason     grammar.Tag = "reason"     // a statement wherever it stands: "because"
	tagOpens      grammar.Tag = "opens"      // a start in the present tense: "starts at 2"
	tagLoose      grammar.Tag = "loose"      // a start only alone or with a mark: "I put it on at 2"

	// Of turns.
	tagRota         grammar.Tag = "rota"      // the people take turns
	tagWhoseTurn    grammar.Tag = "whoseTurn" // an addressee that only a rota can name
	tagTurn         grammar.Tag = "turn"      // the text of one turn
	tagUnit         grammar.Tag = "unit"      // what a dose counts, which is the same in each step
	tagTaper        grammar.Tag = "taper"
	tagFirst        grammar.Tag = "first" // who or what has the first turn
	tagSpeakerFirst grammar.Tag = "speakerFirst"
	tagKept         grammar.Tag = "kept" // words that stay: among the texts, the request's time or what is taken; in a cue, part of the name

	// Of people.
	tagMaybe          grammar.Tag = "maybe"      // words that are a name if there is such a person
	tagAddressees     grammar.Tag = "addressees" // a change of whom a reminder is for
	tagInstead        grammar.Tag = "instead"    // the names replace all, unless some are taken off
	tagWithout        grammar.Tag = "without"    // a name that is taken off
	tagWithoutSpeaker grammar.Tag = "withoutSpeaker"
	tagRefuses        grammar.Tag = "refuses" // all reminders from the names
	tagAccepts        grammar.Tag = "accepts" // takes that back
	tagWhose          grammar.Tag = "whose"   // the name in "Bob's time"
	tagThem           grammar.Tag = "them"    // an addressee who must be named before the verb: "remind him". 2 for several
	tagInGroup        grammar.Tag = "inGroup" // a possible name that counts only there: "chase Bob"
	tagUs             grammar.Tag = "us"      // everyone in a group, and the speaker in private

	// Of the words around a subject.
	tagJoins   grammar.Tag = "joins"   // a break that is the first word of its clause: "but"
	tagIf      grammar.Tag = "if"      // a condition that may be the subject's own
	tagTakesIf grammar.Tag = "takesIf" // a verb that makes it so: "check"

	// Of what stands between several requests. A joint that is only punctuation is weak.
	tagThen   grammar.Tag = "then"   // what follows comes later
	tagTicked grammar.Tag = "ticked" // a check box: "[x]"

	// Those of package when that tell a request's own time from its subject's.
	tagUsual      grammar.Tag = "usual"
	tagMonth      grammar.Tag = "month"
	tagDay        grammar.Tag = "day"
	tagDaysAhead  grammar.Tag = "daysAhead"
	tagMinutes    grammar.Tag = "minutes"
	tagHours      grammar.Tag = "hours"
	tagHour       grammar.Tag = "hour"
	tagThereafter grammar.Tag = "thereafter"

	// Of a cue, besides its action.
	tagSure        grammar.Tag = "sure"        // the message cannot be a new request
	tagStrict      grammar.Tag = "strict"      // it is about a reminder only if the title has all the other words: "is away"
	tagAdds        grammar.Tag = "adds"        // "also"
	tagDespiteVerb grammar.Tag = "despiteVerb" // it counts in a message with "remind me" too
	tagRather      grammar.Tag = "rather"      // and after "remind me" even in a whole request: "erinnere mich lieber um 11 an die Post"
	tagSwaps       grammar.Tag = "swaps"       // the words that replace those of :which in the title
	tagOld         grammar.Tag = "old"         // the time that a change replaces: "instead of Tuesdays"

	// Of "done".
	tagOnlyQuiet grammar.Tag = "onlyQuiet" // it ends the nagging without saying done: "stop nagging"
	tagAfterRun  grammar.Tag = "afterRun"  // a cue only about a reminder that has come: "I gave her the pills"
	tagDaysAgo   grammar.Tag = "daysAgo"   // the day that a question is about: 1 for "yesterday"

	// Of following through. The facts of time in such a phrase are its deadline.
	tagEach          grammar.Tag = "each"          // every addressee must say done: "until they both confirm"
	tagTold          grammar.Tag = "told"          // the name of someone who is told if nobody says done
	tagToldSpeaker   grammar.Tag = "toldSpeaker"   // "tell me if he doesn't"
	tagTellsNot      grammar.Tag = "tellsNot"      // "don't tell Bob"
	tagReplaces      grammar.Tag = "replaces"      // "tell Jo instead"
	tagOthers        grammar.Tag = "others"        // it counts only in a reminder for others: "if he doesn't answer"
	tagUnlessReplied grammar.Tag = "unlessReplied" // "if nobody replies"

	// Of a command.
	tagOther          grammar.Tag = "other"
	tagWhich          grammar.Tag = "which" // the words that name a reminder
	tagNumber         grammar.Tag = "number"
	tagUpTo           grammar.Tag = "upTo"
	tagAll            grammar.Tag = "all"
	tagEither         grammar.Tag = "either" // "or", which in a denial means both: "no gym Monday or Friday"
	tagExtends        grammar.Tag = "extends"
	tagIt             grammar.Tag = "it"
	tagTasks          grammar.Tag = "tasks"
	tagReminders      grammar.Tag = "reminders"
	tagOneRun         grammar.Tag = "oneRun"
	tagSeries         grammar.Tag = "series" // also a time only after a repeat, and an instruction only in one
	tagSingles        grammar.Tag = "singles"
	tagRetimes        grammar.Tag = "retimes"
	tagRename         grammar.Tag = "rename"
	tagPlace          grammar.Tag = "place"
	tagZone           grammar.Tag = "zone"
	tagDefaultTime    grammar.Tag = "defaultTime"
	tagDefaultSnooze  grammar.Tag = "defaultSnooze" // its length is the command's own offset
	tagTwelveHour     grammar.Tag = "twelveHour"    // the user wants am and pm
	tagTwentyFourHour grammar.Tag = "twentyFourHour"
	tagMirrorOn       grammar.Tag = "mirrorOn" // "put my reminders in my calendar"
	tagMirrorOff      grammar.Tag = "mirrorOff"
	tagAgreed         grammar.Tag = "agreed"  // thanks, or yes where something was asked: "ok"
	tagDropped        grammar.Tag = "dropped" // "never mind"
	tagLocal          grammar.Tag = "local"   // only from someone who writes this language: "uk" is yes, or a country
	tagContext        grammar.Tag = "context" // an earlier clause, which may have the command's time
)
