package cronfile

import (
	"cmp"
	"time"

	"tickler/scheduler/rule"
)

// Settings are the keys above the first job. A zero field is not set.
type Settings struct {
	Zone        string      `json:"zone,omitempty"`
	Language    string      `json:"language,omitempty"`
	DefaultTime *rule.Clock `json:"default_time,omitempty"`
	Holidays    rule.Region `json:"holidays,omitempty"`
	// Clock is "12h" or "24h".
	Clock string `json:"clock,omitempty"`
	// Snooze is the length of a snooze that names none.
	Snooze time.Duration `json:"snooze,omitempty"`
	// Refuse lists what the owner does not want from other people. An empty list is set.
	Refuse *[]string `json:"refuse,omitempty"`
	// ShowInCalendar says whether the owner wants their runs in a calendar.
	ShowInCalendar Toggle `json:"show_in_calendar,omitempty"`
}

// Or returns the settings, with those of other where they are not set.
func (s Settings) Or(other Settings) Settings {
	return Settings{
		Zone:           cmp.Or(s.Zone, other.Zone),
		Language:       cmp.Or(s.Language, other.Language),
		DefaultTime:    cmp.Or(s.DefaultTime, other.DefaultTime),
		Holidays:       cmp.Or(s.Holidays, other.Holidays),
		Clock:          cmp.Or(s.Clock, other.Clock),
		Snooze:         cmp.Or(s.Snooze, other.Snooze),
		Refuse:         cmp.Or(s.Refuse, other.Refuse),
		ShowInCalendar: cmp.Or(s.ShowInCalendar, other.ShowInCalendar),
	}
}

// Toggle is a setting that is true or false. The zero value is not set.
type Toggle string

// The values of a Toggle that is set, as TOML writes them.
const (
	On  Toggle = "true"
	Off Toggle = "false"
)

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

func parseClockStyle(text string) (string, error) {
	if text == "12" || text == "24" {
		text += "h"
	}
	return oneOf("12h", "24h")(text)
}

// readRefuse keeps each entry as it is written, since it may have to equal another file's text.
func readRefuse(s *Settings, v value) error {
	entries := []string{}
	for _, item := range v.list() {
		entry, err := item.single()
		if err != nil {
			return err
		}
		if trim(entry) != "" {
			entries = append(entries, entry)
		}
	}
	s.Refuse = &entries
	return nil
}

func writeRefuse(s *Settings) string {
	if s.Refuse == nil {
		return ""
	}
	return cmp.Or(quoteList(*s.Refuse, verbatim), "[]")
}
