package dialog

import (
	"cmp"
	"slices"
	"strings"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// addressees resolves whom the request is for. None means the speaker.
func (c *chat) addressees() (ids []string, ok bool) {
	audience := c.req.For
	for _, name := range audience.Names {
		id, found := c.idOf(name)
		if !found {
			c.say(wording.NotInThisRoom(c.nameOf(name)))
			return nil, false
		}
		ids = append(ids, id)
	}
	if audience.Everyone {
		ids = []string{deliver.Everyone}
	} else if audience.Speaker && len(ids) > 0 && !slices.Contains(ids, string(c.speaker)) {
		ids = append(ids, string(c.speaker))
	}
	switch {
	case audience.Elsewhere, audience.Everyone && !c.world.InGroup():
		c.say(wording.AskThere)
	case !c.mayAddress(ids):
		c.say(wording.OnlyModeratorsMentionAll)
	case slices.Equal(ids, []string{string(c.speaker)}):
		return nil, true
	default:
		return ids, true
	}
	return nil, false
}

// idOf finds someone in the room by id, by name, or by a part of the name that only they have.
func (c *chat) idOf(name string) (string, bool) {
	if strings.EqualFold(name, string(c.speaker)) {
		return string(c.speaker), true
	}
	if c.world.InGroup() && deliver.IsGroup(name) {
		return name, true
	}
	_, isID := c.mentionedAs(name)
	var alike []string
	for _, m := range c.world.Members {
		if strings.EqualFold(name, string(m.User)) {
			return string(m.User), true
		}
		same := func(part string) bool { return strings.EqualFold(name, part) }
		if !isID && !deliver.IsGroup(string(m.User)) && (same(m.DisplayName) || slices.ContainsFunc(strings.Fields(m.DisplayName), same)) {
			alike = append(alike, string(m.User))
		}
	}
	if len(alike) != 1 {
		return "", false
	}
	return alike[0], true
}

// whom names a job's addressees without mentioning them.
func (c *chat) whom(job scheduler.Job) wording.Text {
	return wording.And(wording.Each(job.Addressees[:min(len(job.Addressees), 10)], func(id string) wording.Text {
		switch id {
		case deliver.Everyone:
			return wording.Everyone
		case string(c.speaker):
			return wording.You
		}
		return c.nameOf(id)
	}))
}

func (c *chat) nameOf(id string) wording.Text {
	if m, ok := c.member(id); ok {
		return wording.Title(m.DisplayName)
	}
	name, _ := c.mentionedAs(id)
	return wording.Title(cmp.Or(name, id))
}

// mentionedAs returns the display name of an id that the request mentions.
func (c *chat) mentionedAs(id string) (name string, ok bool) {
	for _, said := range c.held.Said {
		for _, m := range said.Mentions {
			if m.ID == id {
				return said.Text[m.Start+len("@") : m.End], true
			}
		}
	}
	return "", false
}

func (c *chat) member(id string) (nextcloud.Participant, bool) {
	i := slices.IndexFunc(c.world.Members, func(m nextcloud.Participant) bool { return string(m.User) == id })
	if i < 0 {
		return nextcloud.Participant{}, false
	}
	return c.world.Members[i], true
}
