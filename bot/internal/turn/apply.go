package turn

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// A turn goes start, then Edited for each edit of a CRON.md, then saveTasks, and
// ends in saved or failed. It leaves out the steps that it has nothing for.

// nudgeAfter is when the bot says that a request is still waiting for an answer.
const nudgeAfter = 15 * time.Minute

// Resume starts the turns that a stop has left unfinished. It must come before the
// scheduler runs: a job whose cancelling is waiting must not fire.
func (h *Handler) Resume(ctx context.Context) error {
	keys, err := h.Store.unfinished(ctx)
	for i := 0; err == nil && i < len(keys); i++ {
		err = h.withTurn(ctx, keys[i], func(ctx context.Context, t Turn) error {
			h.track(t)
			return h.start(ctx, t)
		})
	}
	return err
}

// track counts a turn as saving until it ends. Starting it again must not, since it may have ended meanwhile.
func (h *Handler) track(t Turn) {
	if t.Writes() {
		h.gates.startSaving(t.User, t.Key)
	}
}

// start hands a committed turn's first write to whoever makes it.
func (h *Handler) start(ctx context.Context, t Turn) (err error) {
	if t.Edit != nil { // first, or ending a delivery could remove the entry that is being moved
		h.Scheduler.Submit(*t.Edit)
	}
	for _, subject := range t.Recall {
		err = errors.Join(err, h.Courier.Recall(ctx, subject))
	}
	for _, mark := range t.Marks {
		err = errors.Join(err, h.Courier.MarkDone(ctx, mark))
	}
	if err = errors.Join(err, h.nudge(ctx, t)); err != nil || t.Edit != nil {
		return err
	}
	return h.afterEdits(ctx, t)
}

func (h *Handler) nudge(ctx context.Context, t Turn) error {
	topic := "nudge/" + string(t.Room) + "/" + string(t.User)
	switch {
	case t.Answered:
		return h.Outbox.Withdraw(ctx, topic)
	case t.Nudge != "":
		post := t.post("nudge", t.Nudge)
		post.Topic, post.At = topic, time.Now().Add(nudgeAfter)
		return h.Courier.Say(ctx, post)
	}
	return nil
}

// Edited hears from the scheduler how an edit has fared.
func (h *Handler) Edited(ctx context.Context, o scheduler.Outcome) error {
	key, isOthers := strings.CutSuffix(o.Edit.Key, othersSuffix)
	return h.withTurn(ctx, key, func(ctx context.Context, t Turn) error {
		switch {
		case o.Err != nil:
			return h.failed(ctx, t, o.Err, o.Final)
		case t.OthersEdit != nil && !isOthers:
			h.Scheduler.Submit(*t.OthersEdit)
			return nil
		}
		return h.afterEdits(ctx, t)
	})
}

func (h *Handler) afterEdits(ctx context.Context, t Turn) error {
	if len(t.Tasks) > 0 {
		return h.queueTasks(ctx, t)
	}
	return h.saved(ctx, t)
}

// saved does all that had to wait for a turn's writes, and ends the turn.
func (h *Handler) saved(ctx context.Context, t Turn) (err error) {
	for _, subject := range t.Quiet { // only now: a snooze that cannot be saved must not end the nagging
		err = errors.Join(err, h.Courier.StopNagging(ctx, subject))
	}
	for _, subject := range t.CallOff {
		err = errors.Join(err, h.Courier.CallOff(ctx, subject))
	}
	for _, run := range t.Await {
		err = errors.Join(err, h.Courier.Await(ctx, t.Key, run))
	}
	var posts []deliver.Post
	if t.Reply != "" {
		posts = append(posts, t.post("reply", t.replyAt(time.Now())))
	}
	if t.Private != "" {
		posts = append(posts, deliver.Post{Key: t.Key + "/private", User: t.User, Text: t.Private})
	}
	for i, notice := range t.Notices {
		posts = append(posts, deliver.Post{Key: t.Key + "/notice/" + strconv.Itoa(i), User: notice.To, Text: notice.Text})
	}
	if t.Nod {
		posts = append(posts, deliver.Post{Key: t.Key + "/nod", User: t.User, Room: t.Room, ReplyTo: t.Message, Emoji: "👍"})
	}
	err = errors.Join(err, h.Courier.Say(ctx, posts...))
	if err == nil && t.Alert != nil {
		err = h.Courier.Due(ctx, []scheduler.Firing{*t.Alert})
	}
	if err == nil && t.ShowFolder {
		err = h.queueShare(ctx, t)
	}
	if err != nil {
		return err
	}
	return h.finish(ctx, t.Key)
}

// failed says that a turn's write has failed, for good or for now.
func (h *Handler) failed(ctx context.Context, t Turn, cause error, final bool) error {
	h.Log.Warn("not saved", "user", t.User, "room", t.Room, "message", t.Message, "final", final, "error", cause)
	part, sentence := "not-yet", wording.NotSavedYet
	if final {
		part, sentence = "reply", wording.NotSaved // one key, so that a turn is confirmed or given up, never both
	}
	post := t.post(part, wording.Voice{Language: t.Language}.Render(sentence(wording.Cause(cause))))
	post.ReplyTo = t.Message
	if err := h.Courier.Say(ctx, post); err != nil {
		return err
	}
	if final {
		return h.giveUp(ctx, t.Key)
	}
	h.gates.stopSaving(t.Key, false)
	return nil
}

// giveUp ends a turn whose writes are not known to have been made, so nothing of it can be undone.
func (h *Handler) giveUp(ctx context.Context, key string) error {
	if err := h.Store.clearRecord(ctx, key); err != nil {
		return err
	}
	return h.finish(ctx, key)
}

func (h *Handler) finish(ctx context.Context, key string) error {
	defer h.gates.stopSaving(key, true)
	return h.Store.finish(ctx, key)
}

// withTurn takes a step with a turn, unless that has ended. A turn that cannot be
// decoded, or makes the step panic, is set aside: it would do the same at each start.
func (h *Handler) withTurn(ctx context.Context, key string, step func(context.Context, Turn) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = h.setAside(ctx, key, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	switch t, unfinished, err := h.Store.turn(ctx, key); {
	case errors.Is(err, errUndecodable):
		return h.setAside(ctx, key, err)
	case !unfinished:
		return err
	default:
		return step(ctx, t)
	}
}

// setAside tells the user in a reply to their message, which the key names.
func (h *Handler) setAside(ctx context.Context, key string, cause error) error {
	h.Log.Error("giving up on an answer", "turn", key, "error", cause)
	room, id, _ := strings.Cut(key, "/")
	message, _ := strconv.ParseInt(id, 10, 64)
	t, _, _ := h.Store.turn(ctx, key) // for its user and language, if it can be read
	err := h.Courier.Say(ctx, deliver.Post{
		Key: key + "/reply", User: t.User, Room: nextcloud.RoomToken(room), ReplyTo: nextcloud.MessageID(message),
		Text: wording.Voice{Language: t.Language}.Render(wording.InternalError),
	})
	if err != nil {
		return err
	}
	return h.giveUp(ctx, key)
}

// Handlers returns what the outbox does with this package's items: the work on files other than CRON.md.
func (h *Handler) Handlers() map[outbox.Kind]outbox.Handler {
	return map[outbox.Kind]outbox.Handler{
		tasksKind:     {Do: h.saveTasks, Workers: 4, MaxBackoff: 30 * time.Second},
		lostTasksKind: {Do: h.reportLostTasks, Workers: 2, MaxBackoff: maxCheckPause},
		shareKind:     {Do: h.showFolder, Workers: 1, MaxBackoff: 2 * time.Minute},
	}
}

func userItem(kind outbox.Kind, key string, user nextcloud.UserID, payload []byte) outbox.Item {
	return outbox.Item{Key: key + "/" + string(kind), Kind: kind, Lane: string(user), Owner: string(user), Payload: payload}
}

// ReportFault tells the owner of an outbox item that is set aside, and ends the turn that waits for it.
func (h *Handler) ReportFault(ctx context.Context, r outbox.Record) error {
	if err := h.Courier.ReportFault(ctx, r); err != nil || r.Kind != tasksKind {
		return err
	}
	// The payload may be what is broken, so the turn is taken from the key.
	return h.giveUp(ctx, strings.TrimSuffix(r.Key, "/"+string(tasksKind)))
}
