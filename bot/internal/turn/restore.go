package turn

import (
	"context"
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// Past is what the chat shows of the time that an old copy of the database lacks.
type Past struct {
	// Posted has the references of the bot's posts from Since on.
	Posted map[string]bool
	Since  time.Time
}

// unanswered reports whether a message is known to have had no reply.
func (p Past) unanswered(key string, at time.Time) bool {
	return at.After(p.Since) && !p.Posted[deliver.Reference(key+"/reply")]
}

// StartOver forgets what an old database has of questions, lists, undo and unfinished
// turns. People have seen newer ones, so "cancel 1" would mean something else to them.
func (h *Handler) StartOver(ctx context.Context, past Past) error {
	keys, err := h.Store.unfinished(ctx)
	for i := 0; err == nil && i < len(keys); i++ {
		err = h.withTurn(ctx, keys[i], func(ctx context.Context, t Turn) error {
			if t.Reply != "" && past.unanswered(t.Key, t.At) {
				post := t.post("reply", wording.Voice{Language: t.Language}.Render(wording.AfterBackup))
				post.ReplyTo, post.Recovered = t.Message, true
				if err := h.Courier.Say(ctx, post); err != nil {
					return err
				}
			}
			return h.finish(ctx, t.Key)
		})
	}
	if err != nil {
		return err
	}
	return h.Store.startOver(ctx)
}

// Skip takes messages, newest first, that may have been acted on. None is acted on
// now, and the author of one that had no answer is told so.
func (h *Handler) Skip(ctx context.Context, room nextcloud.Room, messages []nextcloud.Message, past Past) error {
	nodded := map[nextcloud.MessageID]bool{}
	for _, posted := range messages {
		if posted.System == nextcloud.Reaction && posted.Actor.ID == h.Client.Self() && posted.Parent != nil {
			nodded[posted.Parent.ID] = true
		}
		m, ok := hear(room, posted, h.Client.Self(), h.Client.MessageLink)
		mayUse := posted.Actor.Type == nextcloud.Users && h.People.Allowed(m.User)
		if key := keyOf(room.Token, m.TurnID()); ok && mayUse && m.Addressed && !nodded[m.ID] && past.unanswered(key, m.At) {
			if err := h.askToCheck(ctx, room, m); err != nil {
				return err
			}
		}
	}
	return nil
}

// mayHaveActed reports whether a message may have been acted on since an old copy of the database
// was made. Where no post gives that copy away, the author's file does, if the bot has written to it.
func (h *Handler) mayHaveActed(ctx context.Context, m dialog.Message) (bool, error) {
	if m.Reaction {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	earliest := m.At.Add(-h.Client.ClockOffset() - time.Second) // the offset is known to a second
	return h.Scheduler.MayHaveSaved(ctx, scheduler.Owner(m.User), earliest)
}

// unlessRepeated keeps the decision on such a message if it only adds what the file did not have.
// Any other may do harm the second time, as "move it an hour later" would, so its author is asked to check.
func (h *Handler) unlessRepeated(d dialog.Decision, m dialog.Message, state dialog.State, s dialog.Snapshot) dialog.Decision {
	adds := slices.Contains([]intent.Action{intent.Remind, intent.Schedule, intent.Task}, d.Request.Action) && d.OthersEdit == nil
	// Without the rooms' members, the reply may be that nothing has changed, which is not known.
	if adds && s.RightsErr == nil && (d.Edit == nil || !h.Scheduler.MayRepeat(*d.Edit)) {
		return d
	}
	h.Log.Warn("skipping a message: the data folder is older than its author's file, as after a restored backup", "user", m.User, "message", m.ID)
	skipped := dialog.Failed(m, state, s)
	skipped.Reply, skipped.Voice = []wording.Text{wording.AfterBackup}, d.Voice
	return skipped
}

// askToCheck takes the place of a message's reply, which may have been on its way when the bot stopped.
func (h *Handler) askToCheck(ctx context.Context, room nextcloud.Room, m heard) error {
	post := h.notice(ctx, room, m, keyOf(room.Token, m.TurnID())+"/reply", wording.AfterBackup)
	post.Recovered = true
	return h.Courier.Say(ctx, post)
}
