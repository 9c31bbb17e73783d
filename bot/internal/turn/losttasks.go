package turn

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// An editor that had TODO.md open may overwrite what chat has changed. That file has
// no place for a revision, so such a save looks like a deliberate one. The bot
// therefore reads the file for a while after each change, and offers undo for what is lost.

const lostTasksKind outbox.Kind = "lost-tasks"

const (
	// A change is checked for this long, less often as it gets older.
	checkTasksFor = time.Hour
	minCheckPause = 10 * time.Second
	maxCheckPause = 2 * time.Minute
)

// savedTask is an edit that the file should still show. The payload of that kind is a list of them.
type savedTask struct {
	tasks.Edit
	At time.Time `json:"at"`
	// Ticked counts the done tasks that had its text just after it.
	Ticked int `json:"ticked,omitempty"`
}

func countTasks(all []tasks.Task, task tasks.Task) (n int) {
	for _, t := range all {
		if t == task {
			n++
		}
	}
	return n
}

// isLost reports whether the tasks lack the edit. One that was ticked off since is not lost.
func (s savedTask) isLost(all []tasks.Task) bool {
	open, ticked := slices.Contains(all, tasks.Task{Text: s.Text}), countTasks(all, tasks.Task{Text: s.Text, Done: true})
	switch s.Op {
	case tasks.OpAdd:
		return !open && ticked <= s.Ticked
	case tasks.OpUntick:
		return !open && ticked > s.Ticked
	}
	return open
}

// watchTasks adds a turn's edits, which have resulted in content, to those that are being checked.
func (h *Handler) watchTasks(ctx context.Context, t Turn, content []byte) error {
	item := userItem(lostTasksKind, t.Key, t.User, nil)
	item.Topic, item.NotBefore = string(lostTasksKind)+"/"+string(t.User), time.Now().Add(minCheckPause)
	waiting, err := h.Outbox.WaitingIn(ctx, lostTasksKind, item.Lane)
	if err != nil {
		return err
	}
	var saved []savedTask
	for _, r := range waiting {
		if r.Key == item.Key {
			return nil
		}
		_ = r.Decode(&saved) // if not, only the new edits are checked
	}
	all, _ := tasks.Parse(content) // it has just been edited
	for _, e := range t.Tasks {
		e.Text = tasks.Clean(e.Text)
		saved = slices.DeleteFunc(saved, func(s savedTask) bool { return s.Text == e.Text || time.Since(s.At) > checkTasksFor })
		saved = append(saved, savedTask{e, time.Now(), countTasks(all, tasks.Task{Text: e.Text, Done: true})})
	}
	item.Payload, _ = json.Marshal(saved) // strings, numbers and times
	if err := h.Outbox.Withdraw(ctx, item.Topic); err != nil {
		return err
	}
	return h.Outbox.Add(ctx, item)
}

// reportLostTasks tells a user of the recent edits that their TODO.md no longer shows.
func (h *Handler) reportLostTasks(ctx context.Context, a *outbox.Attempt) (outbox.Result, error) {
	var saved []savedTask
	if err := a.Decode(&saved); err != nil {
		return outbox.Result{}, err
	}
	user, age, done := nextcloud.UserID(a.Owner), time.Since(a.Added), outbox.Result{Outcome: outbox.Done}
	if age > checkTasksFor {
		return done, nil
	}
	all, err := h.readTasks(ctx, user)
	var lost []tasks.Edit
	for _, s := range saved {
		if s.isLost(all) {
			lost = append(lost, s.Inverse())
		}
	}
	// While a turn is being saved, what has changed the file may be that turn.
	if err != nil || len(lost) == 0 || h.gates.saving(user) {
		return outbox.Result{Pause: min(max(age/10, minCheckPause), maxCheckPause)}, nil
	}
	if err := a.Mark(ctx); errors.Is(err, outbox.ErrWithdrawn) {
		return done, nil
	} else if err != nil {
		return outbox.Result{}, err
	}
	if err := addRecord(ctx, h.Store.db, a.Key, user, dialog.Record{Owner: scheduler.Owner(user), At: time.Now(), Tasks: lost}); err != nil {
		return outbox.Result{}, err
	}
	voice := h.People.Voice(ctx, user, h.People.Zone(ctx, user))
	return done, h.Courier.Say(ctx, deliver.Post{Key: a.Key + "/notice", User: user, Text: voice.Render(wording.LostTasks(user, lost))})
}
