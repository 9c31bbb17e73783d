package dialog

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// longestSnooze bounds the default that can be set by chat.
const longestSnooze = 24 * time.Hour

func (c *chat) changeSettings() {
	set := c.req.Set
	region, regionErr := rule.ParseRegion(set.Holidays)
	switch {
	case set == intent.Preferences{}:
		c.tellPrivately(wording.Lines(c.describeSettings(), c.describeRefusals()))
		return
	case set.Refuses || set.Accepts:
		c.refuseOrAccept()
		return
	case set.UnknownZone != "":
		c.say(wording.UnknownZone(wording.Title(set.UnknownZone)))
		return
	case set.Holidays != "" && regionErr != nil:
		c.say(wording.UnknownRegion(wording.Title(set.Holidays), wording.KnownRegions{}))
		return
	case set.Snooze != nil && (*set.Snooze < time.Minute || *set.Snooze > longestSnooze):
		c.say(wording.SnoozeUnclear)
		return
	}

	old, edit := c.settings, c.ownEdit()
	c.replacedSettings = &scheduler.Settings{}
	if code := string(set.Language); code != "" {
		c.replacedSettings.Language, edit.Settings.Language, c.settings.Language = old.Language, code, code
		c.useLanguage(set.Language)
		c.say(wording.LanguageSet)
	}
	if clock := set.DefaultTime; clock != nil {
		c.replacedSettings.DefaultTime, edit.Settings.DefaultTime, c.settings.DefaultTime = old.DefaultTime, clock, clock
		c.say(wording.DefaultTimeSet(wording.Clock(*clock)))
	}
	if set.TwelveHour || set.TwentyFourHour {
		c.replacedSettings.Clock, c.Voice.TwelveHour = c.clockStyle(), set.TwelveHour
		edit.Settings.Clock, c.settings.Clock = c.clockStyle(), c.clockStyle()
		c.say(wording.ClockSet(wording.Clock{Hour: 15, Minute: 30}))
	}
	if length := set.Snooze; length != nil {
		c.replacedSettings.Snooze, edit.Settings.Snooze, c.settings.Snooze = c.snoozeLength(), *length, *length
		c.say(wording.SnoozeSet(wording.Duration(*length)))
	}
	if wish := set.ShowInCalendar; wish != "" {
		c.switchCalendar(wish)
	}
	if region != "" {
		c.replacedSettings.Holidays = old.Holidays
		c.setHolidays(region)
	}
	if set.Zone != "" && c.useZone(set.Zone) {
		c.replacedSettings.Zone = old.Zone
		if c.sayZone(); old.Zone != "" && old.Zone != c.settings.Zone {
			c.sayWhatMoves()
		}
		c.releaseHeld()
	}
}

// useLanguage also holds for the requests that wait for the time zone.
func (c *chat) useLanguage(code locale.Code) {
	c.Voice.Language, c.Person.Language = code, code
	held := slices.Clone(c.State.Pending.Held)
	for i := range held {
		held[i].Language = code
	}
	c.State.Pending.Held = held
}

func (c *chat) sayWhatMoves() {
	jobs := c.jobsOf(c.speaker)
	follows := func(it item) bool { return it.repeats() && it.Job.Schedule.Zone == "" }
	stays := func(it item) bool { return !it.repeats() && !it.Next.IsZero() }
	c.say(wording.If(slices.ContainsFunc(jobs, follows), wording.RepeatsFollow), wording.If(slices.ContainsFunc(jobs, stays), wording.OneOffsStay))
}

func (c *chat) describeSettings() wording.Text {
	inUse := c.settings
	inUse.Clock, inUse.Snooze = c.clockStyle(), c.snoozeLength()
	return wording.SettingsOf(inUse, c.zone().String(), wording.Settings)
}

func (c *chat) snoozeLength() time.Duration { return cmp.Or(c.settings.Snooze, defaultSnooze) }

// clockStyle is the one in use, as the setting would say it.
func (c *chat) clockStyle() string {
	if c.Voice.TwelveHour {
		return wording.Clock12
	}
	return wording.Clock24
}
