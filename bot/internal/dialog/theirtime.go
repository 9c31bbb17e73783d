package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// theirTimes gives a reminder's next time on the clock of each addressee for whom that differs.
func (c *chat) theirTimes(it item) wording.Text {
	var zones []string
	var lines []wording.Text
	_, ownOffset := it.Next.In(c.zone()).Zone()
	for _, id := range it.Job.Addressees {
		zone := c.world.Zones[nextcloud.UserID(id)]
		if zone == nil || it.Next.IsZero() || id == string(c.speaker) || slices.Contains(zones, zone.String()) {
			continue
		}
		at := it.Next.In(zone)
		if _, offset := at.Zone(); offset == ownOffset {
			continue
		}
		shown := wording.Text(wording.Clock{Hour: at.Hour(), Minute: at.Minute()})
		if rule.DateOf(at) != c.dateOf(at) {
			shown = wording.OnClockOf{Zone: zone, Text: wording.Stamp(at)}
		}
		there := only(it.Job.Addressees, func(other string) bool { return c.zoneShared([]string{other}) == zone.String() })
		zones, lines = append(zones, zone.String()), append(lines, wording.TheirTime(c.whom(scheduler.Job{Addressees: there}), shown, wording.Zone(zone.String())))
	}
	return wording.If(lines != nil, wording.Spaced(lines...))
}

// theirZone is what "her time" means in a request. It is empty unless all whom it is for have one known zone.
func (c *chat) theirZone(h Held) string {
	var ids []string
	audience := h.request().Meaning.Draft.For
	if audience.ZoneOf != "" {
		audience.Names = []string{audience.ZoneOf}
	}
	for _, name := range audience.Names {
		for _, p := range h.meant(name, c.world.Rights.Contacts()) {
			ids = append(ids, string(p.User))
		}
	}
	if audience.Names == nil && h.Target != nil {
		it, _ := c.find(*h.Target)
		ids = it.Job.Addressees
	}
	return c.zoneShared(ids)
}

func (c *chat) zoneShared(ids []string) string {
	var shared *time.Location
	for _, id := range only(ids, func(id string) bool { return id != string(c.speaker) }) {
		zone := c.world.Zones[nextcloud.UserID(id)]
		if zone == nil || shared != nil && shared.String() != zone.String() {
			return ""
		}
		shared = zone
	}
	if shared == nil {
		return ""
	}
	return shared.String()
}
