package dialog

import (
	"slices"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

func (c *chat) list() {
	if c.req.Ref.Tasks {
		c.listTasks()
		return
	}
	items, from, until := c.visible(), c.req.From, c.req.Until
	if named := only(items, func(it item) bool { return c.req.Ref.Name.Matches(it.text()) }); len(named) > 0 {
		items = named
	}
	if !from.IsZero() {
		for i := range items {
			items[i].Next = c.firstIn(items[i], from, until)
		}
		items = only(items, func(it item) bool { return !it.Next.IsZero() })
		slices.SortStableFunc(items, func(a, b item) int { return a.Next.Compare(b.Next) })
	}
	switch {
	case len(items) > 0:
		c.say(c.numberedList(items))
	case !from.IsZero():
		c.say(wording.NothingOn(days(intent.Stretch{From: from, Until: until})))
	case c.world.InGroup():
		c.say(wording.NothingInRoom)
	default:
		c.say(wording.NothingSet)
	}
	if len(items) == 1 {
		c.refer(items[0].subject())
	}
}

// numberedList remembers what each number that is shown stands for.
func (c *chat) numberedList(items []item) wording.Text {
	list := wording.List{Marker: wording.Numbers, Items: wording.Each(items, c.line)}
	c.State.Listed, c.State.It = nil, nil
	for _, it := range items[:len(list.Shown(c.Voice))] {
		c.State.Listed = append(c.State.Listed, it.subject())
	}
	return list
}

// line describes an item for a list.
func (c *chat) line(it item) wording.Text {
	if it.task != "" {
		return wording.Title(it.task)
	}
	room, named := c.world.RoomNames[nextcloud.RoomToken(it.Job.Room)]
	it.Job.Execute = it.Job.Execute && c.world.Owners[it.owner].MayExecute
	return wording.Job{Entry: it.Entry, Remarks: []wording.Text{
		wording.If(len(it.Job.Addressees) > 0, wording.ForWhom(c.whom(it.Job))),
		wording.If(!c.isOwn(it), wording.ByWhom(c.nameOf(string(it.owner)))),
		wording.If(named, wording.InRoom(wording.Title(room))),
	}}
}

// sayEach says a sentence about each of some items.
func (c *chat) sayEach(items []item, sentence func(item) wording.Text) {
	c.say(wording.If(len(items) > 0, wording.List{Items: wording.Each(items, sentence)}))
}

func days(s intent.Stretch) wording.Text {
	if s.From == s.Until {
		return wording.Day(s.From)
	}
	return wording.Range(wording.Day(s.From), wording.Day(s.Until))
}
