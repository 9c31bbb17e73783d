package dialog

import (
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
		id, found := c.member(name)
		if !found {
			c.say(wording.NotInThisRoom, c.voice.Title(name))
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
	case audience.Elsewhere, audience.Everyone && !c.Turn.Group:
		c.say(wording.AskThere)
	case slices.ContainsFunc(ids, deliver.IsCrowd) && c.room.OnlyModeratorsMentionAll && !c.moderates():
		c.say(wording.OnlyModeratorsMentionAll)
	case slices.Equal(ids, []string{string(c.speaker)}):
		return nil, true
	default:
		return ids, true
	}
	return nil, false
}

// member finds someone in the room by id, by name, or by a part of the name that only they have.
func (c *chat) member(name string) (string, bool) {
	if strings.EqualFold(name, string(c.speaker)) {
		return string(c.speaker), true
	}
	if c.Turn.Group && strings.HasPrefix(name, "group/") {
		return name, true
	}
	var alike []string
	for _, m := range c.world.Members() {
		if strings.EqualFold(name, string(m.User)) {
			return string(m.User), true
		}
		same := func(part string) bool { return strings.EqualFold(name, part) }
		if same(m.DisplayName) || slices.ContainsFunc(strings.Fields(m.DisplayName), same) {
			alike = append(alike, string(m.User))
		}
	}
	if len(alike) != 1 {
		return "", false
	}
	return alike[0], true
}

// whom names a job's addressees without mentioning them.
func (c *chat) whom(job scheduler.Job) string {
	if len(job.Addressees) == 0 {
		return c.voice.Say(wording.You)
	}
	var names []string
	for _, id := range job.Addressees[:min(len(job.Addressees), 10)] {
		switch id {
		case deliver.Everyone:
			names = append(names, c.voice.Say(wording.Everyone))
		case string(c.speaker):
			names = append(names, c.voice.Say(wording.You))
		default:
			names = append(names, c.nameOf(id))
		}
	}
	return c.voice.And(names)
}

func (c *chat) nameOf(id string) string {
	if m, ok := c.participant(scheduler.Owner(id)); ok {
		id = m.DisplayName
	}
	return c.voice.Title(id)
}

func (c *chat) participant(user scheduler.Owner) (nextcloud.Participant, bool) {
	members := c.world.Members()
	i := slices.IndexFunc(members, func(m nextcloud.Participant) bool { return m.User == nextcloud.UserID(user) })
	if i < 0 {
		return nextcloud.Participant{}, false
	}
	return members[i], true
}

func (c *chat) moderates() bool {
	speaker, _ := c.participant(c.speaker)
	return speaker.Moderator
}
