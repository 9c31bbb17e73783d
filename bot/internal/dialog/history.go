package dialog

import (
	"strings"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/wording"
)

const maxHistory = 10

func (c *chat) history() {
	var lines []string
	for _, d := range c.world.Deliveries() {
		if d.Nag || c.Turn.Group && !d.InTalk() || len(lines) == maxHistory {
			continue
		}
		lines = append(lines, "- "+c.voice.Stamp(d.Firing.At)+" – "+c.voice.Title(d.Firing.Job.Text)+" ("+c.fate(d)+")")
	}
	if len(lines) == 0 {
		c.say(wording.NoHistory)
		return
	}
	c.add(strings.Join(lines, "\n"))
}

func (c *chat) fate(d deliver.Delivery) string {
	fate := c.voice.Say(wording.Arrived)
	switch {
	case d.Outcome == outbox.Waiting:
		fate = c.voice.Say(wording.StillTrying)
	case d.Outcome == outbox.Failed:
		fate = c.voice.Say(wording.DidNotArrive)
	case d.Late():
		fate = c.voice.Say(wording.ArrivedLate, c.voice.Stamp(d.Ended))
	}
	if d.ByEmail() {
		return c.voice.Say(wording.MarkEmail) + ", " + fate
	}
	return fate
}
