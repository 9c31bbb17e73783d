package turn

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/parse"
	"tickler/scheduler/rule"
)

// interpret is the one place where text is parsed. It gives a message its meaning,
// and those that the open question holds theirs.
func interpret(m dialog.Message, p dialog.Pending, s dialog.Snapshot) (dialog.Message, dialog.Pending) {
	read := func(m *dialog.Message, zone *time.Location) {
		m.Meaning = parse.Read(m.Text, situation(*m, zone, p, s))
	}
	zone := s.Now.Location()
	read(&m, zone)
	m.Exchange = slices.Clone(m.Exchange)
	for i, step := range m.Exchange {
		at := situation(step, zone, p, s)
		at.Asked = at.Asked || i > 0
		m.Exchange[i].Meaning = parse.Read(step.Text, at)
	}
	if name := p.ZoneAfter(m, s.Settings.Zone); name != "" {
		if answered, err := rule.LoadZone(name); err == nil {
			zone = answered
		}
	}
	p.Held = slices.Clone(p.Held)
	for i := range p.Held {
		said := slices.Clone(p.Held[i].Said)
		for j := range said {
			read(&said[j], zone)
		}
		p.Held[i].Said = said
	}
	return m, p
}

func situation(m dialog.Message, zone *time.Location, p dialog.Pending, s dialog.Snapshot) parse.Situation {
	at := parse.Situation{
		Now: m.FirstSent().In(zone), Language: s.Person.Voice(s.Settings, s.Now).Language, AfterReminder: m.RepliesToReminder() && !m.About.Escalation, Asked: p.Kind != "",
		Mentions: m.Mentions, Quoted: m.Quote != nil,
	}
	if at.Asked { // the question was put in the language that they last wrote
		at.Language = cmp.Or(s.Person.Language, at.Language)
	}
	return at
}
