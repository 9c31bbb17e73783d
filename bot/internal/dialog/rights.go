package dialog

import (
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

func (c *chat) mayChange(owner scheduler.Owner) bool {
	return owner == c.speaker || c.Turn.Group && c.moderates()
}

// allowed reports whether the speaker may change these items in one edit, and else says why not.
func (c *chat) allowed(items []item) bool {
	for _, it := range items {
		switch {
		case !c.mayChange(it.owner):
			c.say(wording.NotYours, c.nameOf(string(it.owner)))
		case it.owner != items[0].owner, c.Turn.Edit != nil && c.Turn.Edit.Owner != it.owner:
			c.say(wording.OneOwnerAtATime)
		case it.gone:
			c.say(wording.AlreadyGone)
		default:
			continue
		}
		return false
	}
	return true
}

// tellOwner mentions the owner of a reminder that someone else has acted on.
func (c *chat) tellOwner(owner scheduler.Owner, what wording.Phrase) {
	if owner != c.speaker {
		c.add(nextcloud.Mention(nextcloud.UserID(owner)) + " " + c.voice.Say(what, c.nameOf(string(c.speaker))))
	}
}
