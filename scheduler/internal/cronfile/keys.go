package cronfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"tickler/scheduler/internal/problem"
	"tickler/scheduler/rule"
)

// key says how one key of a table is read into a T, and written from one.
type key[T any] struct {
	name  string
	read  func(*T, value) error
	write func(*T) string // TOML, or nothing to leave the key out
}

type keys[T any] []key[T]

func (ks keys[T]) index(name string) int {
	for i := range ks {
		if ks[i].name == name {
			return i
		}
	}
	return -1
}

func (ks keys[T]) has(name string) bool { return ks.index(name) >= 0 }

// parsedKey is a key that holds one field, as a string.
func parsedKey[T any, F interface {
	comparable
	fmt.Stringer
}](name string, field func(*T) *F, parse func(string) (F, error)) key[T] {
	return key[T]{name,
		func(t *T, v value) (err error) { *field(t), err = parseValue(v, parse); return },
		func(t *T) string { return quoteSet(*field(t)) }}
}

func numberKey(name string, field func(*jobFields) *int) key[jobFields] {
	return key[jobFields]{name,
		func(j *jobFields, v value) (err error) { *field(j), err = parseValue(v, parseNumber); return },
		func(j *jobFields) string { return when(*field(j) != 0, strconv.Itoa(*field(j))) }}
}

func textKey(name string, field func(*jobFields) *string) key[jobFields] {
	return key[jobFields]{name,
		func(j *jobFields, v value) (err error) { *field(j), err = v.freeText(); return },
		func(j *jobFields) string { return quote(*field(j)) }}
}

func stringKey[T any](name string, field func(*T) *string, parse func(string) (string, error)) key[T] {
	return key[T]{name,
		func(t *T, v value) (err error) { *field(t), err = parseValue(v, parse); return },
		func(t *T) string { return quote(*field(t)) }}
}

func flagKey(name string, field func(*jobFields) *bool) key[jobFields] {
	return key[jobFields]{name,
		func(j *jobFields, v value) (err error) { *field(j), err = v.boolean(); return },
		func(j *jobFields) string { return when(*field(j), "true") }}
}

func durationKey[T any](name string, field func(*T) *time.Duration) key[T] {
	return key[T]{name,
		func(t *T, v value) (err error) { *field(t), err = parseValue(v, parseDuration); return },
		func(t *T) string { return quoteSet(rule.SpanOf(*field(t))) }}
}

// listKey is a key that holds one value or a list.
func listKey[F any](name string, field func(*jobFields) *[]F, parse func(string) (F, error), text func(F) string) key[jobFields] {
	return key[jobFields]{name,
		func(j *jobFields, v value) (err error) { *field(j), err = listOf(v, parse); return },
		func(j *jobFields) string { return quoteOneOrList(*field(j), text) }}
}

// unsupportedKey is a key of Istota's that keeps a job from running here.
func unsupportedKey(name string, refusal error) key[jobFields] {
	return key[jobFields]{name,
		func(_ *jobFields, v value) error {
			if text, err := v.single(); text == "" && err == nil {
				return nil
			}
			return refusal
		},
		func(*jobFields) string { return "" }}
}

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

// settingKeys are the keys above the first job.
var settingKeys = keys[Settings]{
	stringKey("timezone", func(s *Settings) *string { return &s.Zone }, parseZone),
	stringKey("language", func(s *Settings) *string { return &s.Language }, parseLanguage),
	{"default_time",
		func(s *Settings, v value) (err error) {
			s.DefaultTime, err = parseValue(v, func(text string) (*rule.Clock, error) {
				clock, err := rule.ParseClock(text)
				if err != nil {
					return nil, err
				}
				return &clock, nil
			})
			return
		},
		func(s *Settings) string {
			if s.DefaultTime == nil {
				return ""
			}
			return quote(s.DefaultTime.String())
		}},
	parsedKey("holidays", func(s *Settings) *rule.Region { return &s.Holidays }, rule.ParseRegion),
	stringKey("clock", func(s *Settings) *string { return &s.Clock }, parseClockStyle),
	durationKey("snooze", func(s *Settings) *time.Duration { return &s.Snooze }),
	{"refuse", readRefuse, writeRefuse},
	{"show_in_calendar",
		func(s *Settings, v value) error {
			on, err := v.boolean()
			if on {
				s.ShowInCalendar = On
			} else if err == nil {
				s.ShowInCalendar = Off
			}
			return err
		},
		func(s *Settings) string { return string(s.ShowInCalendar) }},
}

// parseID reads a user's id, also as a mention has it.
func parseID(text string) (string, error) {
	if id, mentioned := strings.CutPrefix(text, "@"); mentioned {
		return strings.Trim(id, `"`), nil
	}
	return text, nil
}

func parseClockStyle(text string) (string, error) {
	if text == "12" || text == "24" {
		text += "h"
	}
	return oneOf("12h", "24h")(text)
}

func parseZone(name string) (string, error) {
	if _, err := rule.LoadZone(name); err != nil {
		return "", problem.UnknownZone(problem.Quote(name))
	}
	return name, nil
}

func parseRoom(token string) (string, error) {
	if _, last, isLink := strings.Cut(token, "/call/"); isLink {
		token = last[:strings.IndexAny(last+"#", "#?/")]
	}
	if !isPlain(token, "_-") {
		return "", problem.NotRoomToken(problem.Quote(token))
	}
	return token, nil
}

func parsePriority(text string) (string, error) {
	priority, err := oneOf(string(Low), "medium", string(High))(text)
	return when(priority != "medium", priority), err
}

func parseDuration(text string) (time.Duration, error) {
	span, err := rule.ParseSpan(text)
	return span.Duration(), err
}

// readTarget reads a list of `surface` or `surface:channel`.
func (j *jobFields) readTarget(v value) error {
	lists, err := listOf(v, func(text string) (string, error) { return text, nil })
	if strings.Trim(strings.Join(lists, ""), ", ") == "" {
		return err
	}
	all := strings.Join(lists, ",")
	if strings.Count(all, ",") >= MaxList {
		return problem.ListTooLong
	}
	j.Talk = false
	var ignored []problem.Text
	for target := range strings.SplitSeq(all, ",") {
		surface, channel, _ := strings.Cut(target, ":")
		switch surface, channel = strings.ToLower(trim(surface)), trim(channel); surface {
		case "talk", "room":
			j.Talk = true
			if channel, err = parseRoom(channel); err != nil {
				return err
			}
			if j.targetRoom == "" {
				j.targetRoom = channel
			} else if channel != "" && channel != j.targetRoom {
				ignored = append(ignored, problem.TargetSecondRoom)
			}
		case "email":
			if j.Email = true; channel != "" {
				ignored = append(ignored, problem.TargetAddress)
			}
		case "both":
			j.Talk, j.Email = true, true
		case "all":
			j.Talk, j.Email, ignored = true, true, append(ignored, problem.TargetNtfyInAll)
		case "none", "":
		default:
			ignored = append(ignored, problem.Quote(surface))
		}
	}
	if len(ignored) == 0 {
		return nil
	}
	ignored = slices.Compact(ignored)
	targets := problem.Or(ignored[:min(len(ignored), 5)]...)
	if j.Talk || j.Email {
		return warning{problem.IgnoredTargets(targets)}
	}
	return problem.NoUsableTarget(targets)
}

func (j *jobFields) writeTarget() string {
	switch {
	case j.Talk && j.Email:
		return `"both"`
	case j.Talk:
		return `"talk"`
	case j.Email:
		return `"email"`
	}
	return `"none"`
}
