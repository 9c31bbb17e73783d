package dialog

import (
	"tickler/bot/internal/deliver"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/wording"
)

const maxHistory = 10

func (c *chat) history() {
	if q := c.held.request().Meaning.IfDone; q != nil {
		c.answerIfDone(*q)
		return
	}
	var lines []wording.Text
	for _, d := range c.world.Deliveries {
		if !d.Nag && (d.InTalk() || !c.world.InGroup()) && len(lines) < maxHistory {
			how := wording.Joined{Separator: ", ", Parts: []wording.Text{wording.If(d.ByEmail(), wording.MarkEmail), outcome(d),
				wording.If(len(c.marksOf(d.Firing)) > 0 || d.InTalk() && deliver.AwaitsDone(d.Firing.Job), c.whoSaidDone(d.Firing))}}
			lines = append(lines, runLine(d.Firing, how))
		}
	}
	if len(lines) == 0 {
		c.say(wording.NoHistory)
		return
	}
	c.say(wording.List{Marker: wording.Dashes, Items: lines})
}

func outcome(d deliver.Delivery) wording.Text {
	switch {
	case d.Outcome == outbox.Waiting:
		return wording.StillTrying
	case d.Outcome == outbox.Failed:
		return wording.DidNotArrive
	case d.Late():
		return wording.ArrivedLate(wording.Stamp(d.Ended))
	}
	return wording.Arrived
}
