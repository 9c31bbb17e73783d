package dialog

import (
	"slices"
	"strings"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
)

const (
	// A list stops at maxListed lines or maxListBytes, which leaves room in a message.
	maxListed    = 100
	maxListBytes = 20_000
)

func (c *chat) list() {
	if c.req.Ref.Tasks {
		c.listTasks()
		return
	}
	items, from, until := c.visible(), c.req.From, c.req.Until
	if words := c.req.Ref.Words; words != "" {
		matching := slices.DeleteFunc(slices.Clone(items), func(it item) bool { return !parse.Matches(words, it.text()) })
		if len(matching) > 0 {
			items = matching
		}
	}
	switch {
	case !from.IsZero():
		for i := range items {
			items[i].Next = c.firstIn(items[i], from, until)
		}
		items = slices.DeleteFunc(items, func(it item) bool { return it.Next.IsZero() })
		slices.SortStableFunc(items, func(a, b item) int { return a.Next.Compare(b.Next) })
		if len(items) == 0 {
			c.say(wording.NothingOn, c.days(from, until))
			return
		}
	case len(items) == 0 && c.Turn.Group:
		c.say(wording.NothingInRoom)
		return
	case len(items) == 0:
		c.say(wording.NothingSet)
		return
	}
	c.add(c.numberedList(items))
	if len(items) == 1 {
		c.refer(items[0].subject())
	}
}

// numberedList puts items into words, and remembers what each number stands for.
func (c *chat) numberedList(items []item) string {
	text, shown := bounded(c.voice, len(items), func(i int) string { return wording.Number(i+1) + ". " + c.line(items[i]) })
	c.State.Listed, c.State.It = nil, nil
	for _, it := range items[:shown] {
		c.State.Listed = append(c.State.Listed, it.subject())
	}
	return text
}

// bounded joins as many of count lines as a message has room for.
func bounded(v wording.Voice, count int, line func(int) string) (text string, shown int) {
	var lines []string
	for size := 0; shown < min(count, maxListed) && size < maxListBytes; shown++ {
		lines = append(lines, line(shown))
		size += len(lines[shown])
	}
	if shown < count {
		lines = append(lines, "", v.Say(wording.AndMore, wording.Number(count-shown)))
	}
	return strings.Join(lines, "\n"), shown
}

func (c *chat) joined(lines []string) string {
	text, _ := bounded(c.voice, len(lines), func(i int) string { return lines[i] })
	return text
}

// sayEach says a phrase about each of some items.
func (c *chat) sayEach(items []item, sentence func(item) string) {
	text, _ := bounded(c.voice, len(items), func(i int) string { return sentence(items[i]) })
	c.add(text)
}

func entryOf(d deliver.Delivery) scheduler.Entry {
	return scheduler.Entry{ID: d.Firing.ID, Job: d.Firing.Job}
}
