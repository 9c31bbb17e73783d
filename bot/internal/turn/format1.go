package turn

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/tasks"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/database"
)

// upgradeFormat1 rewrites the rows that have keys of the first format.
func upgradeFormat1(ctx context.Context, db *sql.DB) error {
	if err := rewrite(ctx, db, "conversations", "state", "'memory', 'awaiting_zone', 'awaiting_choice'", (*state1).upgrade); err != nil {
		return err
	}
	if err := rewrite(ctx, db, "turns", "turn", "'moments'", (*turn1).upgrade); err != nil {
		return err
	}
	people, err := rowsWith(ctx, db, "user", "people", "person", "'undo'")
	for _, row := range people {
		var old struct{ Undo undo1 }
		if err == nil && json.Unmarshal(row.value, &old) == nil {
			err = addRecord(ctx, db, "format1/"+row.id, nextcloud.UserID(row.id), old.Undo.record())
		}
		if err == nil {
			_, err = db.ExecContext(ctx, `UPDATE people SET person = json_remove(person, '$.undo') WHERE user = ?`, row.id)
		}
	}
	return err
}

type jsonRow struct {
	id    string
	value []byte
}

// rowsWith selects the rows whose JSON column has one of some keys.
func rowsWith(ctx context.Context, db *sql.DB, id, table, column, keys string) ([]jsonRow, error) {
	return database.Select(ctx, db, func(r *jsonRow) []any { return []any{&r.id, &r.value} },
		`SELECT `+id+`, `+column+` FROM `+table+` WHERE json_valid(`+column+`) AND EXISTS (SELECT 1 FROM json_each(`+column+`) AS j WHERE j.key IN (`+keys+`))`)
}

// rewrite leaves a row that cannot be decoded to be set aside when it is used.
func rewrite[Old, New any](ctx context.Context, db *sql.DB, table, column, keys string, upgrade func(*Old) New) error {
	rows, err := rowsWith(ctx, db, "rowid", table, column, keys)
	for _, row := range rows {
		var old Old
		if err == nil && json.Unmarshal(row.value, &old) == nil {
			_, err = db.ExecContext(ctx, `UPDATE `+table+` SET `+column+` = ? WHERE rowid = ?`, asJSON(upgrade(&old)), row.id)
		}
	}
	return err
}

// state1 has the open question in several parts.
type state1 struct {
	dialog.State
	Memory         memory1
	Quote          *dialog.Quote
	Untitled       *deliver.Subject
	Expecting      bool
	AwaitingZone   []held1 `json:"awaiting_zone"`
	Offered        string
	AwaitingChoice *held1            `json:"awaiting_choice"`
	ToCancel       []deliver.Subject `json:"doomed"`
}

type memory1 struct {
	Said []struct {
		Text string
		At   time.Time
	}
	Optional bool
	Start    *intent.Start
}

type held1 struct {
	Heard      dialog.Message
	Memory     memory1
	Target     *deliver.Subject
	Correction *dialog.Message
}

// upgrade keeps one question. That for the zone comes first, since requests wait for it.
func (s *state1) upgrade() dialog.State {
	var p dialog.Pending
	switch said := s.Memory.messages(); {
	case len(s.AwaitingZone) > 0:
		p = dialog.Pending{Kind: dialog.AskedForZone, Zone: s.Offered}
		for _, h := range s.AwaitingZone {
			p.Held = append(p.Held, h.upgrade())
		}
		if len(said) > 0 && !s.Memory.Optional {
			said[0].Quote = s.Quote
			p.Held = append(p.Held, dialog.Held{Said: said})
		}
	case s.AwaitingChoice != nil && s.ToCancel != nil:
		p = dialog.Pending{Kind: dialog.AskedToConfirm, Held: []dialog.Held{s.AwaitingChoice.upgrade()}, ToCancel: s.ToCancel}
	case s.AwaitingChoice != nil:
		p = dialog.Pending{Kind: dialog.AskedWhich, Held: []dialog.Held{s.AwaitingChoice.upgrade()}}
	case len(said) > 0:
		said[0].Quote = s.Quote
		p = dialog.Pending{Kind: dialog.AskedForDetail, Held: []dialog.Held{{Said: said, Target: s.Untitled}}}
		p.Question.Optional = s.Memory.Optional
	}
	if p.Kind != "" {
		said := p.Held[len(p.Held)-1].Said
		p.At, p.JustAsked = said[len(said)-1].At, s.Expecting
	}
	s.Pending, s.Start = p, s.Memory.Start
	return s.State
}

func (m memory1) messages() (said []dialog.Message) {
	for _, message := range m.Said {
		said = append(said, dialog.Message{Text: message.Text, At: message.At, Addressed: true})
	}
	return said
}

// upgrade keeps what was said before the message only if the message answered it.
func (h held1) upgrade() dialog.Held {
	said := append(h.Memory.messages(), h.Heard)
	if len(said) > 1 && !endsInAnswer(said) {
		said = said[len(said)-1:]
	}
	if h.Correction != nil {
		said = append(said, *h.Correction)
	}
	return dialog.Held{Said: said, Target: h.Target}
}

func endsInAnswer(said []dialog.Message) bool {
	read := func(m dialog.Message) intent.Message {
		return parse.Read(m.Text, parse.Situation{Now: m.At, Asked: true})
	}
	thread, fit := intent.NewThread(read(said[0]), intent.Context{}), intent.NoAnswer
	for _, m := range said[1:] {
		thread, fit = thread.Answer(read(m))
	}
	return fit != intent.NoAnswer
}

// turn1 has the parts of its reply that hold only until midnight.
type turn1 struct {
	Turn
	Moments []struct{ Near, Dated string }
}

func (t *turn1) upgrade() Turn {
	t.LateReply = t.Reply
	for _, m := range t.Moments {
		t.LateReply = strings.Replace(t.LateReply, m.Near, m.Dated, 1)
	}
	return t.Turn
}

// undo1 has the changes that would take a record's back.
type undo1 struct {
	Owner    scheduler.Owner
	At       time.Time
	Changes  []scheduler.Change
	Settings *scheduler.Settings
	Tasks    []tasks.Edit
}

func (u undo1) record() dialog.Record {
	r := dialog.Record{Owner: u.Owner, At: u.At, Changes: dialog.Reversed(u.Changes), OldSettings: u.Settings}
	for _, edit := range slices.Backward(u.Tasks) {
		r.Tasks = append(r.Tasks, edit.Inverse())
	}
	return r
}
