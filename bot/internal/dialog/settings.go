package dialog

import (
	"slices"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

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
	}

	old, edit := c.settings, c.ownEdit()
	c.replacedSettings = &scheduler.Settings{}
	if code := string(set.Language); code != "" {
		c.replacedSettings.Language, edit.Settings.Language, c.settings.Language = old.Language, code, code
		c.Voice.Language = set.Language
		c.say(wording.LanguageSet)
	}
	if clock := set.DefaultTime; clock != nil {
		c.replacedSettings.DefaultTime, edit.Settings.DefaultTime, c.settings.DefaultTime = old.DefaultTime, clock, clock
		c.say(wording.DefaultTimeSet(wording.Clock(*clock)))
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

func (c *chat) sayWhatMoves() {
	jobs := c.jobsOf(c.speaker)
	follows := func(it item) bool { return it.repeats() && it.Job.Schedule.Zone == "" }
	stays := func(it item) bool { return !it.repeats() && !it.Next.IsZero() }
	c.say(wording.If(slices.ContainsFunc(jobs, follows), wording.RepeatsFollow), wording.If(slices.ContainsFunc(jobs, stays), wording.OneOffsStay))
}

func (c *chat) describeSettings() wording.Text {
	return wording.SettingsOf(c.settings, c.zone().String(), wording.Settings)
}
