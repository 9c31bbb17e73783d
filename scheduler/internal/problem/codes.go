package problem

// Parts of other problems.
var (
	InKey  = with2("ProblemInKey", "Key", "Problem")
	either = with2("ProblemEither", "First", "Second")
)

// The file as a whole.
var (
	FileTooLarge    = fixed("ProblemFileTooLarge")
	TooManyJobs     = fixed("ProblemTooManyJobs")
	FileEmpty       = fixed("ProblemFileEmpty")
	NoBlock         = fixed("ProblemNoBlock")
	BlockNotClosed  = with1("ProblemBlockNotClosed", "Fence")
	JobOutsideBlock = fixed("ProblemJobOutsideBlock")
	NotUTF8         = fixed("ProblemNotUTF8")
	ZeroBytes       = fixed("ProblemZeroBytes")
	UTF32           = fixed("ProblemUTF32")
	DamagedUTF16    = fixed("ProblemDamagedUTF16")
)

// TOML syntax.
var (
	BadHeader            = fixed("ProblemBadHeader")
	NoHeader             = fixed("ProblemNoHeader")
	BadJobList           = fixed("ProblemBadJobList")
	TooManyKeys          = fixed("ProblemTooManyKeys")
	NotKeyValue          = fixed("ProblemNotKeyValue")
	TextAfterValue       = fixed("ProblemTextAfterValue")
	NoValue              = fixed("ProblemNoValue")
	QuoteNotClosed       = fixed("ProblemQuoteNotClosed")
	TripleQuoteNotClosed = fixed("ProblemTripleQuoteNotClosed")
	BracketNotClosed     = fixed("ProblemBracketNotClosed")
	NoQuotes             = fixed("ProblemNoQuotes")
	BadEscape            = fixed("ProblemBadEscape")
	BadTOML              = with1("ProblemBadTOML", "Error")
)

// Keys.
var (
	DuplicateKey    = fixed("ProblemDuplicateKey")
	KeyTypo         = with2("ProblemKeyTypo", "Key", "Suggestion")
	JobKeyAtTop     = with1("ProblemJobKeyAtTop", "Key")
	SettingInJob    = with1("ProblemSettingInJob", "Key")
	KeyInOtherTable = with2("ProblemKeyInOtherTable", "Key", "Table")
	NoName          = fixed("ProblemNoName")
	NoText          = fixed("ProblemNoText")
	Command         = fixed("ProblemCommand")
	PromptFile      = fixed("ProblemPromptFile")
)

// Values.
var (
	NotSingleValue  = fixed("ProblemNotSingleValue")
	NotBoolean      = with1("ProblemNotBoolean", "Value")
	NotNumber       = with1("ProblemNotNumber", "Value")
	UnknownValue    = with2("ProblemUnknownValue", "Value", "Choices")
	UnknownZone     = with1("ProblemUnknownZone", "Value")
	NotRoomToken    = with1("ProblemNotRoomToken", "Value")
	TextTooLong     = fixed("ProblemTextTooLong")
	ListTooLong     = fixed("ProblemListTooLong")
	TooManyMentions = fixed("ProblemTooManyMentions")
	NotUnicode      = fixed("ProblemNotUnicode")
	BadAddressee    = fixed("ProblemBadAddressee")
	NagTooOften     = fixed("ProblemNagTooOften")
	NotDate         = with1("ProblemNotDate", "Value")
	NotClock        = with1("ProblemNotClock", "Value")
	ZoneInTime      = with1("ProblemZoneInTime", "Value")
	NotSpan         = with1("ProblemNotSpan", "Value")
	MinutesOrMonths = with1("ProblemMinutesOrMonths", "Value")
	SpanOutOfRange  = with1("ProblemSpanOutOfRange", "Value")
)

// Targets. The last three name one in the list of the first two.
var (
	NoUsableTarget   = with1("ProblemNoUsableTarget", "Targets")
	IgnoredTargets   = with1("ProblemIgnoredTargets", "Targets")
	TargetSecondRoom = fixed("ProblemTargetSecondRoom")
	TargetAddress    = fixed("ProblemTargetAddress")
	TargetNtfyInAll  = fixed("ProblemTargetNtfyInAll")
)

// Cron expressions.
var (
	CronShorthand  = with1("ProblemCronShorthand", "Value")
	CronZone       = fixed("ProblemCronZone")
	CronSixFields  = with1("ProblemCronSixFields", "Value")
	CronFieldCount = with2("ProblemCronFieldCount", "Value", "Number")
	CronSyntax     = with1("ProblemCronSyntax", "Error")
	CronMinute     = with1("ProblemCronMinute", "Value")
	CronHour       = with1("ProblemCronHour", "Value")
	CronDay        = with1("ProblemCronDay", "Value")
	CronMonth      = with1("ProblemCronMonth", "Value")
	CronWeekday    = with1("ProblemCronWeekday", "Value")
	CronNoSuchDay  = with2("ProblemCronNoSuchDay", "Value", "Day")
)

// Schedules.
var (
	NoSchedule         = fixed("ProblemNoSchedule")
	CronAndEvery       = fixed("ProblemCronAndEvery")
	EveryTooOften      = fixed("ProblemEveryTooOften")
	EveryLunar         = fixed("ProblemEveryLunar")
	EverySecond        = fixed("ProblemEverySecond")
	InvalidSpan        = fixed("ProblemInvalidSpan")
	InvalidDate        = fixed("ProblemInvalidDate")
	InvalidSecond      = with1("ProblemInvalidSecond", "Value")
	InvalidYear        = with2("ProblemInvalidYear", "Value", "Last")
	UntilBeforeStart   = with2("ProblemUntilBeforeStart", "Until", "Start")
	NoMatchInRange     = fixed("ProblemNoMatchInRange")
	NoMatchInYear      = with2("ProblemNoMatchInYear", "Value", "Year")
	OneOffExcluded     = fixed("ProblemOneOffExcluded")
	StartWithoutClock  = with1("ProblemStartWithoutClock", "Date")
	DayOrWeekday       = fixed("ProblemDayOrWeekday")
	OneOffSeveralTimes = fixed("ProblemOneOffSeveralTimes")
	Past               = with1("ProblemPast", "Time")
	UntilPassed        = with1("ProblemUntilPassed", "Until")
	NeverMatches       = fixed("ProblemNeverMatches")
)
