package wording

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/aquilax/truncate"

	"tickler/bot/internal/locale"
	"tickler/nextcloud"
	"tickler/scheduler/rule"
)

// The values that go into a sentence's placeholders follow.

type (
	// Raw is words that need no translating or escaping.
	Raw string
	// UserText is a user's words, whole.
	UserText string
	// Verbatim is text that must stay exact when it is copied from the chat.
	Verbatim string
	// Title is the start of a user's words, on one line. An empty one has a stand-in.
	Title string
	// Count is a number. In the placeholder of that name, it picks the plural form.
	Count int
	// Zone is the name of a time zone.
	Zone string
	// Mention notifies a user.
	Mention nextcloud.UserID

	// These are worded as by the methods of Voice with their names.

	Moment   time.Time
	Stamp    time.Time
	Day      rule.Date
	LunarDay rule.Date
	Local    rule.Local
	Clock    rule.Clock
	Repeat   rule.Schedule
	Every    rule.Span
)

// maxExcerpt is how many characters of a text a list or a confirmation shows.
const maxExcerpt = 200

// Excerpt is the start of a text, on one line.
func Excerpt(text string) string {
	return truncate.Truncate(strings.Join(strings.Fields(text), " "), maxExcerpt, "…", truncate.PositionEnd)
}

func (r Raw) render(Voice) string        { return string(r) }
func (t UserText) render(v Voice) string { return v.escape(string(t)) }
func (n Count) render(Voice) string      { return strconv.Itoa(int(n)) }
func (m Mention) render(Voice) string    { return nextcloud.Mention(nextcloud.UserID(m)) }
func (t Moment) render(v Voice) string   { return v.Moment(time.Time(t)) }
func (t Stamp) render(v Voice) string    { return v.Stamp(time.Time(t)) }
func (d Day) render(v Voice) string      { return v.Day(rule.Date(d)) }
func (d LunarDay) render(v Voice) string { return v.LunarDay(rule.Date(d)) }
func (l Local) render(v Voice) string    { return v.Render(v.localText(rule.Local(l))) }
func (c Clock) render(v Voice) string    { return v.Clock(rule.Clock(c)) }
func (s Repeat) render(v Voice) string   { return v.escape(v.Repeat(rule.Schedule(s))) }
func (s Every) render(v Voice) string    { return v.Every(rule.Span(s)) }

func (t Verbatim) render(v Voice) string {
	if v.Plain {
		return string(t)
	}
	return nextcloud.Escape(string(t))
}

func (t Title) render(v Voice) string {
	if t == "" {
		return v.Render(Untitled)
	}
	return v.escape(v.WithColons(Excerpt(string(t))))
}

var (
	colon          = fixed("Colon")
	colonAfterWord = regexp.MustCompile(`([\pL\pN)]): `)
)

// WithColons spaces the colons of a title as the language does. A title is joined to its turn
// or its heading with a plain one, so that what is stored depends on no language.
func (v Voice) WithColons(title string) string {
	if !strings.Contains(title, ": ") {
		return title
	}
	return colonAfterWord.ReplaceAllString(title, "${1}"+v.Render(colon)+" ")
}

func (z Zone) render(v Voice) string {
	return cmp.Or(locale.Get(v.Language).Zones[string(z)], v.escape(string(z)))
}

// LanguageNames lists the bot's languages, each in its own words.
func LanguageNames() Text {
	return And(Each(locale.All(), func(l *locale.Language) Text { return Raw(Voice{Language: l.Code}.Render(LanguageName)) }))
}
