package dialog

import (
	"slices"

	"tickler/bot/internal/language"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

func (c *chat) changeSettings() {
	set := c.req.Set
	switch {
	case set == language.Preferences{}:
		c.tellPrivately(describeSettings(c.voice, c.settings))
		return
	case set.UnknownZone != "":
		c.say(wording.UnknownZone, c.voice.Title(set.UnknownZone))
		return
	}

	old, edit := c.settings, c.edit(c.speaker)
	undo := &Undo{Owner: c.speaker, At: c.heard.At}
	c.Person.Undo = undo
	if set.Language != "" {
		undo.Settings.Language = old.Language
		edit.Settings.Language, c.settings.Language, c.voice.Language = string(set.Language), string(set.Language), set.Language
		c.say(wording.LanguageSet)
	}
	if set.DefaultTime != nil {
		undo.Settings.DefaultTime = old.DefaultTime
		edit.Settings.DefaultTime, c.settings.DefaultTime = set.DefaultTime, set.DefaultTime
		c.say(wording.DefaultTimeSet, c.voice.Clock(*set.DefaultTime))
	}
	if set.Zone != "" {
		undo.Settings.Zone = old.Zone
		c.useZone(set.Zone, true)
		if old.Zone != c.settings.Zone && slices.ContainsFunc(c.world.Jobs(c.speaker), followsOwner) {
			c.say(wording.RepeatsFollow)
		}
	}
}

func followsOwner(e scheduler.Entry) bool { return e.Job.Schedule.Zone == "" }

// describeSettings expects v to speak in the user's zone, or the guessed one.
func describeSettings(v wording.Voice, s scheduler.Settings) string {
	zone := nextcloud.Escape(v.Now.Location().String())
	if s.Zone == "" {
		zone = v.Say(wording.Guessed, zone)
	}
	usual := v.Say(wording.NoDefaultTime)
	if s.DefaultTime != nil {
		usual = v.Clock(*s.DefaultTime)
	}
	spoken := v
	if s.Language != "" {
		spoken.Language = language.Code(s.Language)
	}
	return v.Say(wording.Settings, zone, spoken.Say(wording.LanguageName), usual)
}
