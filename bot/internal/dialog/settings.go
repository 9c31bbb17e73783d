package dialog

import (
	"slices"

	"tickler/bot/internal/parse"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
)

func (c *chat) changeSettings() {
	set := c.req.Set
	switch {
	case set == parse.Preferences{}:
		c.tellPrivately(describeSettings(c.voice, c.settings))
		return
	case set.UnknownZone != "":
		c.say(wording.UnknownZone, c.voice.Title(set.UnknownZone))
		return
	}

	old, edit := c.settings, c.edit(c.speaker)
	if set.Language != "" {
		edit.Settings.Language, c.settings.Language, c.voice.Language = string(set.Language), string(set.Language), set.Language
		c.say(wording.LanguageSet)
	}
	if set.DefaultTime != nil {
		edit.Settings.DefaultTime, c.settings.DefaultTime = set.DefaultTime, set.DefaultTime
		c.say(wording.DefaultTimeSet, c.voice.Clock(*set.DefaultTime))
	}
	if set.Zone != "" {
		c.useZone(set.Zone, true)
		if old.Zone != "" && old.Zone != c.settings.Zone {
			c.sayWhatMoves()
		}
	}
}

func (c *chat) sayWhatMoves() {
	jobs := c.world.Jobs(c.speaker)
	if slices.ContainsFunc(jobs, func(e scheduler.Entry) bool { return e.Job.Schedule.Zone == "" && !e.Job.Schedule.Once }) {
		c.say(wording.RepeatsFollow)
	}
	if slices.ContainsFunc(jobs, func(e scheduler.Entry) bool { return e.Job.Schedule.Once && !e.Next.IsZero() }) {
		c.say(wording.OneOffsStay)
	}
}

// describeSettings expects v to speak in the user's zone, or the guessed one.
func describeSettings(v wording.Voice, s scheduler.Settings) string {
	zone := v.Zone(v.Now.Location().String())
	if s.Zone == "" {
		zone = v.Say(wording.Guessed, zone)
	}
	usual := v.Say(wording.NoDefaultTime)
	if s.DefaultTime != nil {
		usual = v.Clock(*s.DefaultTime)
	}
	spoken := v
	if s.Language != "" {
		spoken.Language = parse.Code(s.Language)
	}
	return v.Say(wording.Settings, zone, spoken.Say(wording.LanguageName), usual)
}
