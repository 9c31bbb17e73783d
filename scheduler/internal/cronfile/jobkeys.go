package cronfile

import (
	"strconv"
	"strings"
	"time"

	"tickler/scheduler/internal/problem"
	"tickler/scheduler/rule"
)

// jobKeys are the keys of a job, in the order that the bot writes them.
var jobKeys = keys[jobFields]{
	textKey("name", func(j *jobFields) *string { return &j.Name }),
	cronKey,
	parsedKey("every", func(j *jobFields) *rule.Span { return &j.Schedule.Every }, rule.ParseSpan),
	listKey("at", func(j *jobFields) *[]rule.Local { return &j.Schedule.At }, rule.ParseLocal, rule.Local.Short),
	{"prompt",
		func(j *jobFields, v value) (err error) { j.prompt, err = v.freeText(); return },
		func(j *jobFields) string { return quote(writePrompt(j.Job, j.owner)) }},
	turnsKey,
	flagKey("rota", func(j *jobFields) *bool { return &j.Rota }),
	listKey("turn_length", func(j *jobFields) *[]rule.Span { return &j.Schedule.TurnLengths }, rule.ParseSpan, rule.Span.String),
	{"mode",
		func(j *jobFields, v value) (err error) {
			j.mode, err = parseValue(v, oneOf("notify", "execute", "agenda"))
			return
		},
		func(j *jobFields) string {
			return when(j.Execute, `"execute"`) + when(j.Agenda && !j.Execute, `"agenda"`)
		}},
	{"target", (*jobFields).readTarget, (*jobFields).writeTarget},
	stringKey("room", func(j *jobFields) *string { return &j.Room }, parseRoomOrName),
	flagKey("direct", func(j *jobFields) *bool { return &j.Direct }),
	{"once",
		func(j *jobFields, v value) (err error) { j.Schedule.Once, err = v.boolean(); return },
		func(j *jobFields) string {
			return when(len(j.Schedule.At) == 0 && (j.Schedule.Once || j.isOneOffByDefault()), strconv.FormatBool(j.Schedule.Once))
		}},
	numberKey("year", func(j *jobFields) *int { return &j.Schedule.Year }),
	numberKey("second", func(j *jobFields) *int { return &j.Schedule.Second }),
	calendarKey,
	weeksKey,
	parsedKey("cycle", func(j *jobFields) *rule.Cycle { return &j.Schedule.Cycle }, rule.ParseCycle),
	stringKey("shift", func(j *jobFields) *string { return (*string)(&j.Schedule.Shift) }, parseShift),
	parsedKey("holidays", func(j *jobFields) *rule.Region { return &j.Schedule.Holidays }, rule.ParseRegion),
	beforeKey,
	parsedKey("start", func(j *jobFields) *rule.Local { return &j.Schedule.Start }, rule.ParseLocal),
	parsedKey("until", func(j *jobFields) *rule.Local { return &j.Schedule.Until }, rule.ParseLocal),
	skipKey,
	listKey("move", func(j *jobFields) *[]rule.Move { return &j.Schedule.Moves }, rule.ParseMove, rule.Move.String),
	parsedKey("after_done", func(j *jobFields) *rule.Span { return &j.Schedule.AfterDone }, rule.ParseSpan),
	parsedKey("done", func(j *jobFields) *rule.Local { return &j.Schedule.Done }, rule.ParseLocal),
	parsedKey("paused_until", func(j *jobFields) *rule.Local { return &j.Schedule.PausedUntil }, rule.ParseLocal),
	stringKey("timezone", func(j *jobFields) *string { return &j.Schedule.Zone }, parseZone),
	stringKey("priority", func(j *jobFields) *string { return (*string)(&j.Priority) }, parsePriority),
	textKey("note", func(j *jobFields) *string { return &j.Note }),
	durationKey("nag", func(j *jobFields) *time.Duration { return &j.Nag }),
	{"done_by",
		func(j *jobFields, v value) error {
			who, err := parseValue(v, oneOf("any", "each"))
			j.EachConfirms = who == "each"
			return err
		},
		func(j *jobFields) string { return when(j.EachConfirms, `"each"`) }},
	listKey("tell", func(j *jobFields) *[]string { return &j.Tell }, parseID, verbatim),
	durationKey("tell_after", func(j *jobFields) *time.Duration { return &j.TellAfter }),
	textKey("link", func(j *jobFields) *string { return &j.Link }),
	flagKey("unless_replied", func(j *jobFields) *bool { return &j.UnlessReplied }),
	{"enabled",
		func(j *jobFields, v value) error {
			enabled, err := v.boolean()
			j.Disabled = !enabled
			return err
		},
		func(j *jobFields) string { return when(j.Disabled, "false") }},
	unsupportedKey("command", problem.Command),
	unsupportedKey("prompt_file", problem.PromptFile),
}

// parseID reads a user's id, also as a mention has it.
func parseID(text string) (string, error) {
	if id, mentioned := strings.CutPrefix(text, "@"); mentioned {
		return strings.Trim(id, `"`), nil
	}
	return text, nil
}

func parsePriority(text string) (string, error) {
	priority, err := oneOf(string(Low), "medium", string(High))(text)
	return when(priority != "medium", priority), err
}
