package dialog

import (
	"tickler/bot/internal/parse"
	"tickler/bot/internal/wording"
)

func (c *chat) askWhich(candidates []item) {
	c.say(wording.Which)
	c.add(c.numberedList(candidates))
	c.heard.Addressed = true
	c.State.AwaitingChoice, c.State.Expecting = &held{Heard: c.heard, Memory: c.before}, true
}

// answerChoice reports whether the message answered "which one?" or "cancel all?".
func (c *chat) answerChoice(h Heard) bool {
	waiting := c.State.AwaitingChoice
	if waiting == nil {
		return false
	}
	reply, _ := parse.Understand(h.Text, c.situation(h), parse.Memory{})
	command, _ := parse.Understand(waiting.Heard.Text, c.situation(waiting.Heard), waiting.Memory)
	numbers := reply.Ref.Numbers
	if reply.Action == parse.Other && reply.Remark == "" && h.Addressed {
		numbers = c.listedMatch(h.Text)
	}
	switch {
	case reply.Remark == parse.No, reply.Action == parse.Undo:
		c.req = command
		c.adoptStyle()
		c.say(wording.NothingChanged)
	case c.State.Doomed != nil && reply.Agrees:
		c.req = command
		c.adoptStyle()
		c.cancelDoomed()
	case c.State.Doomed == nil && reply.Action == parse.Other && len(numbers) > 0:
		c.read(*waiting, func(r *parse.Request) {
			r.Ref.Numbers, r.Ref.Words, r.Ref.All, r.Continues = numbers, "", false, false
		})
		return true
	default:
		return false
	}
	c.State.AwaitingChoice, c.State.Doomed = nil, nil
	return true
}

// listedMatch returns the number of the one listed item that words name.
func (c *chat) listedMatch(words string) (numbers []int) {
	for i, s := range c.State.Listed {
		if it, ok := c.find(s); ok && parse.Matches(words, it.text()) {
			numbers = append(numbers, i+1)
		}
	}
	if len(numbers) > 1 {
		return nil
	}
	return numbers
}
