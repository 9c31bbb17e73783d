package turn

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/rooms"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// Preview is a conversation with no server and no database, for `tickler parse`.
// Its messages are interpreted and decided by the code that answers in chat.
type Preview struct {
	State dialog.State
	World dialog.Snapshot
}

const previewUser = "me"

// NewPreview begins a conversation with a user who has confirmed the zone of now,
// and moderates a room with everyone whom they name.
func NewPreview(now time.Time) *Preview {
	return &Preview{World: dialog.Snapshot{
		Now: now, Room: nextcloud.Room{Token: "preview", Type: nextcloud.Group}, Settings: scheduler.Settings{Zone: now.Location().String()},
		Members: []nextcloud.Participant{{User: previewUser, Moderator: true, MayPost: true}},
		Owners:  map[scheduler.Owner]dialog.Owner{previewUser: {MayExecute: true}},
	}}
}

// Say decides on a message that is sent now, and keeps what it would save.
func (p *Preview) Say(m dialog.Message) dialog.Decision {
	m.User, m.At, m.Addressed = previewUser, p.World.Now, true
	m, p.State.Pending = interpret(m, p.State.Pending, p.World)
	for _, draft := range m.Meaning.Drafts() {
		for _, name := range draft.For.Names {
			p.World.Members = append(p.World.Members, nextcloud.Participant{User: nextcloud.UserID(name), DisplayName: name})
		}
	}
	if name := m.Meaning.Draft.For.Room; name != "" {
		room := nextcloud.Room{Token: nextcloud.RoomToken(name), Type: nextcloud.Group, DisplayName: name, MayPost: true}
		p.World.Rights.Groups = []rooms.Group{{Room: room, Members: p.World.Members}}
	}
	d := dialog.Decide(m, p.State, p.World)
	p.State, p.World.Person, p.World.Now, p.World.LastRecord = d.State, d.Person, d.Voice.Now, cmp.Or(d.Record, p.World.LastRecord)
	if d.Edit != nil {
		p.save(*d.Edit)
	}
	return d
}

// Explain says how a message would be read next.
func (p *Preview) Explain(text string) string {
	return parse.Explain(text, situation(dialog.Message{At: p.World.Now}, p.World.Now.Location(), p.State.Pending, p.World))
}

func (p *Preview) save(edit scheduler.Edit) {
	p.World.Settings = edit.Settings.Or(p.World.Settings)
	owner := p.World.Owners[edit.Owner]
	for _, change := range edit.Changes {
		owner.Jobs = slices.DeleteFunc(slices.Clone(owner.Jobs), func(j dialog.Job) bool { return j.ID == change.ID })
		if job := change.New; job != nil {
			entry := scheduler.Entry{ID: change.ID, Job: *job, Since: edit.At}
			if r, err := rule.New(job.Schedule, p.World.Now.Location(), edit.At); err == nil && !job.Disabled {
				entry.Next, _ = r.Next(edit.At)
			}
			owner.Jobs = append(owner.Jobs, dialog.Job{Entry: entry})
		}
	}
	p.World.Owners[edit.Owner] = owner
}
