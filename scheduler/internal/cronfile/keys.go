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

// parsed is a key that holds one field, as a string.
func parsed[T any, F interface {
	comparable
	fmt.Stringer
}](name string, field func(*T) *F, parse func(string) (F, error)) key[T] {
	return key[T]{name,
		func(t *T, v value) (err error) { *field(t), err = as(v, parse); return },
		func(t *T) string { return quoteSet(*field(t)) }}
}

func number(name string, field func(*draft) *int) key[draft] {
	return key[draft]{name,
		func(d *draft, v value) (err error) { *field(d), err = as(v, parseNumber); return },
		func(d *draft) string { return when(*field(d) != 0, strconv.Itoa(*field(d))) }}
}

func prose(name string, field func(*draft) *string) key[draft] {
	return key[draft]{name,
		func(d *draft, v value) (err error) { *field(d), err = v.prose(); return },
		func(d *draft) string { return quote(*field(d)) }}
}

func word[T any](name string, field func(*T) *string, parse func(string) (string, error)) key[T] {
	return key[T]{name,
		func(t *T, v value) (err error) { *field(t), err = as(v, parse); return },
		func(t *T) string { return quote(*field(t)) }}
}

// foreign is a key of Istota's that keeps a job from running here.
func foreign(name string, refusal error) key[draft] {
	return key[draft]{name,
		func(_ *draft, v value) error {
			if text, err := v.single(); text == "" && err == nil {
				return nil
			}
			return refusal
		},
		func(*draft) string { return "" }}
}

// jobKeys are the keys of a job, in the order that the bot writes them.
var jobKeys = keys[draft]{
	prose("name", func(d *draft) *string { return &d.Name }),
	{"cron",
		func(d *draft, v value) (err error) {
			d.Schedule.Cron, err = listOf(v, func(text string) (string, error) { return tidyCron(text), nil })
			return
		},
		func(d *draft) string {
			if len(d.Schedule.Cron) == 1 {
				return quote(d.Schedule.Cron[0])
			}
			return quoteList(d.Schedule.Cron, tidyCron)
		}},
	parsed("every", func(d *draft) *rule.Span { return &d.Schedule.Every }, rule.ParseSpan),
	{"prompt",
		func(d *draft, v value) (err error) { d.prompt, err = v.prose(); return },
		func(d *draft) string { return quote(writePrompt(d.Job, d.owner)) }},
	{"mode",
		func(d *draft, v value) (err error) { d.mode, err = as(v, oneOf("notify", "execute")); return },
		func(d *draft) string { return when(d.Execute, `"execute"`) }},
	{"target", (*draft).readTarget, (*draft).writeTarget},
	word("room", func(d *draft) *string { return &d.Room }, parseRoom),
	{"once",
		func(d *draft, v value) (err error) { d.Schedule.Once, err = v.truth(); return },
		func(d *draft) string {
			return when(d.Schedule.Once || d.namedAsOneOff(), strconv.FormatBool(d.Schedule.Once))
		}},
	number("year", func(d *draft) *int { return &d.Schedule.Year }),
	number("second", func(d *draft) *int { return &d.Schedule.Second }),
	{"calendar",
		func(d *draft, v value) error {
			calendar, err := as(v, oneOf("lunar", "gregorian"))
			d.Schedule.Lunar = calendar == "lunar"
			return err
		},
		func(d *draft) string { return when(d.Schedule.Lunar, `"lunar"`) }},
	parsed("before", func(d *draft) *rule.Span { return &d.Schedule.Before }, rule.ParseSpan),
	parsed("start", func(d *draft) *rule.Local { return &d.Schedule.Start }, parseLocal),
	parsed("until", func(d *draft) *rule.Local { return &d.Schedule.Until }, parseLocal),
	{"skip",
		func(d *draft, v value) (err error) { d.Schedule.Skip, err = listOf(v, parseDate); return },
		func(d *draft) string { return quoteList(d.Schedule.Skip, rule.Date.String) }},
	parsed("paused_until", func(d *draft) *rule.Local { return &d.Schedule.PausedUntil }, parseLocal),
	word("timezone", func(d *draft) *string { return &d.Schedule.Zone }, parseZone),
	word("priority", func(d *draft) *string { return (*string)(&d.Priority) }, parsePriority),
	prose("note", func(d *draft) *string { return &d.Note }),
	{"nag",
		func(d *draft, v value) (err error) { d.Nag, err = as(v, parseDuration); return },
		func(d *draft) string { return when(d.Nag != 0, quote(rule.SpanOf(d.Nag).String())) }},
	prose("link", func(d *draft) *string { return &d.Link }),
	{"enabled",
		func(d *draft, v value) error {
			enabled, err := v.truth()
			d.Disabled = !enabled
			return err
		},
		func(d *draft) string { return when(d.Disabled, "false") }},
	foreign("command", problem.Command),
	foreign("prompt_file", problem.PromptFile),
}

// settingKeys are the keys above the first job.
var settingKeys = keys[Settings]{
	word("timezone", func(s *Settings) *string { return &s.Zone }, parseZone),
	word("language", func(s *Settings) *string { return &s.Language }, parseLanguage),
	{"default_time",
		func(s *Settings, v value) (err error) {
			s.DefaultTime, err = as(v, func(text string) (*rule.Clock, error) {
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
}

// typing undoes the dash that a phone makes of the hyphen in 1-5, and the space after a comma.
var typing = strings.NewReplacer("–", "-", ", ", ",")

func tidyCron(expression string) string {
	return typing.Replace(strings.Join(strings.Fields(expression), " "))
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

// With the year first, a date is as clear with slashes as with hyphens.
func parseDate(text string) (rule.Date, error)   { return rule.ParseDate(hyphenated(text)) }
func parseLocal(text string) (rule.Local, error) { return rule.ParseLocal(hyphenated(text)) }

func hyphenated(date string) string {
	if strings.Index(date, "/") != len("2027") {
		return date
	}
	return strings.Replace(date, "/", "-", 2)
}

func parseDuration(text string) (time.Duration, error) {
	span, err := rule.ParseSpan(text)
	return span.Duration(), err
}

// readTarget reads a list of `surface` or `surface:channel`.
func (d *draft) readTarget(v value) error {
	lists, err := listOf(v, func(text string) (string, error) { return text, nil })
	if strings.Trim(strings.Join(lists, ""), ", ") == "" {
		return err
	}
	d.Talk = false
	var ignored []problem.Text
	for target := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		surface, channel, _ := strings.Cut(target, ":")
		switch surface, channel = strings.ToLower(trim(surface)), trim(channel); surface {
		case "talk", "room":
			d.Talk = true
			if channel, err = parseRoom(channel); err != nil {
				return err
			}
			if d.targetRoom == "" {
				d.targetRoom = channel
			} else if channel != "" && channel != d.targetRoom {
				ignored = append(ignored, problem.TargetSecondRoom)
			}
		case "email":
			if d.Email = true; channel != "" {
				ignored = append(ignored, problem.TargetAddress)
			}
		case "both":
			d.Talk, d.Email = true, true
		case "all":
			d.Talk, d.Email, ignored = true, true, append(ignored, problem.TargetNtfyInAll)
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
	if d.Talk || d.Email {
		return warning{problem.IgnoredTargets(targets)}
	}
	return problem.NoUsableTarget(targets)
}

func (d *draft) writeTarget() string {
	switch {
	case d.Talk && d.Email:
		return `"both"`
	case d.Talk:
		return `"talk"`
	case d.Email:
		return `"email"`
	}
	return `"none"`
}
