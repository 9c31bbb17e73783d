package dialog_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// monday is when each scene begins.
var monday = time.Date(2027, 3, 1, 10, 0, 0, 0, time.UTC)

const room = "room"

// scene is what Decide is given. Only the conversation moves on: no effect is applied.
type scene struct {
	speaker nextcloud.UserID
	state   dialog.State
	world   dialog.Snapshot
}

// private is ann's one-to-one room. She has confirmed her zone, and has these jobs.
func private(jobs ...scheduler.Job) *scene {
	owner := dialog.Owner{Zone: time.UTC, MayExecute: true}
	for _, job := range jobs {
		entry := scheduler.Entry{ID: scheduler.ID(job.Name), Job: job, Since: monday}
		if r, err := rule.New(job.Schedule, time.UTC, monday); err == nil && !job.Disabled {
			entry.Next, _ = r.Next(monday)
		}
		owner.Jobs = append(owner.Jobs, dialog.Job{Entry: entry})
	}
	return &scene{speaker: "ann", world: dialog.Snapshot{
		Now: monday, Room: nextcloud.Room{Token: room, Type: nextcloud.OneToOne}, Person: dialog.Person{Welcomed: true},
		Settings: scheduler.Settings{Zone: "UTC", Language: "en"}, Owners: map[scheduler.Owner]dialog.Owner{"ann": owner},
	}}
}

// group is a room with ann's jobs, which mod moderates.
func group(speaker nextcloud.UserID, jobs ...scheduler.Job) *scene {
	s := private(jobs...)
	s.speaker, s.world.Room.Type = speaker, nextcloud.Group
	s.world.Members = []nextcloud.Participant{{User: "ann"}, {User: "ben"}, {User: "cy"}, {User: "mod", Moderator: true}}
	return s
}

// daily is a job whose name is its text.
func daily(text string, hour int) scheduler.Job {
	return scheduler.Job{Name: text, Text: text, Room: room, Talk: true, Schedule: rule.Schedule{Cron: []string{fmt.Sprintf("0 %d * * *", hour)}}}
}

func (s *scene) wait(d time.Duration) { s.world.Now = s.world.Now.Add(d) }

// deliver has one of ann's jobs arrive in a room now.
func (s *scene) deliver(job scheduler.Job, in string) *deliver.Subject {
	firing := scheduler.Firing{Owner: "ann", ID: scheduler.ID(job.Name), Job: job, At: s.world.Now}
	payload, _ := json.Marshal(map[string]scheduler.Firing{"firing": firing})
	record := outbox.Record{Item: outbox.Item{Kind: "talk", Lane: in, Payload: payload}, Outcome: outbox.Done, Finished: s.world.Now}
	s.world.Deliveries = append(deliver.Deliveries([]outbox.Record{record}), s.world.Deliveries...)
	return new(s.world.Deliveries[0].Subject())
}

// message is a text that is addressed to the bot now.
func (s *scene) message(text string, about *deliver.Subject) dialog.Message {
	m := dialog.Message{ID: nextcloud.MessageID(len(s.state.Handled) + 1), User: s.speaker, At: s.world.Now, Text: text, Addressed: true, About: about}
	m.Meaning = parse.Read(text, parse.Situation{
		Now: m.At, Language: locale.English, AfterReminder: m.RepliesToReminder(), Asked: s.state.Pending.Kind != "",
	})
	return m
}

func (s *scene) decide(m dialog.Message) dialog.Decision {
	d := dialog.Decide(m, s.state, s.world)
	s.state, s.world.Person = d.State, d.Person
	return d
}

func (s *scene) say(text string) dialog.Decision { return s.decide(s.message(text, nil)) }

// outcome shows a decision as "sentences | writes | the open question".
func outcome(d dialog.Decision) string {
	said := sentences(d.Reply...)
	if d.Nod {
		said = append(said, "nod")
	}
	return fmt.Sprintf("%s | %s | %s", orDash(said), orDash(writes(d)), cmp.Or(d.State.Pending.Kind, "-"))
}

func orDash(words []string) string { return cmp.Or(strings.Join(words, " "), "-") }

// sentences are the ids of what is said, without those inside another sentence.
func sentences(texts ...wording.Text) (ids []string) {
	for _, text := range texts {
		switch t := text.(type) {
		case wording.Message:
			ids = append(ids, t.ID)
		case wording.Joined:
			ids = append(ids, sentences(t.Parts...)...)
		case wording.List:
			ids = append(ids, sentences(t.Items...)...)
		}
	}
	return ids
}

// writes marks a job that is added with +, one that is removed with -, and one that is changed with ~.
func writes(d dialog.Decision) (all []string) {
	for _, edit := range slices.DeleteFunc([]*scheduler.Edit{d.Edit, d.OthersEdit}, func(e *scheduler.Edit) bool { return e == nil }) {
		if edit.Settings.Zone != "" {
			all = append(all, "zone")
		}
		for _, change := range edit.Changes {
			switch {
			case change.Old == nil:
				all = append(all, "+"+change.New.Text)
			case change.New == nil:
				all = append(all, "-"+change.Old.Text)
			default:
				all = append(all, "~"+change.New.Text)
			}
		}
	}
	for _, edit := range d.Tasks {
		all = append(all, fmt.Sprintf("%s:%s", edit.Op, edit.Text))
	}
	return all
}
