package dialog

import (
	"tickler/bot/internal/intent"
	"tickler/bot/internal/when"
	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

// answersRegion says that a message which would change a setting, as "I'm in Berlin" does,
// is the answer to the question whose holidays are meant.
func (c *chat) answersRegion() bool {
	m := c.message.Meaning
	return c.State.Pending.Question.Reason == when.WhichRegion && m.Draft.Action == intent.Settings && m.Answer.Region != "" &&
		m.Draft.Set.Language == "" // "English please" does not mean England
}

// keepRegion saves the first region that a request names, so that it is not asked for again.
func (c *chat) keepRegion() {
	if region := c.req.When.Holidays(); region != "" && c.settings.Holidays == "" && len(c.changes) > 0 {
		c.setHolidays(region)
	}
}

func (c *chat) setHolidays(region rule.Region) {
	c.ownEdit().Settings.Holidays, c.settings.Holidays = region, region
	c.say(wording.HolidaysSet(wording.Region(region)))
}
