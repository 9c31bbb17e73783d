package deliver

import (
	"context"
	"errors"
	"strings"

	"tickler/bot/internal/outbox"
	"tickler/nextcloud"
)

// The reactions that a reminder carries while it waits for "done", so that one tap answers.
const doneButton, snoozeButton = "✅", "💤"

// Button returns the button that a reaction counts as, or "". A skin tone changes nothing.
func Button(emoji string) string {
	switch {
	case strings.HasPrefix(emoji, doneButton), strings.HasPrefix(emoji, "👍"):
		return doneButton
	case strings.HasPrefix(emoji, snoozeButton):
		return snoozeButton
	}
	return ""
}

// buttonsItem has no owner and a lane of its own, so that it takes no place in anyone's history.
func buttonsItem(a attempt) []outbox.Item {
	countsFromDone := a.Firing != nil && a.Text == "" && !a.Firing.Job.Schedule.AfterDone.IsZero()
	if !a.awaitsDone() && !countsFromDone || a.Post == 0 {
		return nil
	}
	return []outbox.Item{{
		Key: key(a.Key, string(buttonsKind)), Kind: buttonsKind, Lane: string(buttonsKind) + "/" + string(a.PostedIn),
		Payload: payload{Room: a.PostedIn, ReplyTo: a.Post}.encode(),
	}}
}

func (c *Courier) addButtons(ctx context.Context, a attempt) (result outbox.Result, err error) {
	for _, a.Emoji = range []string{doneButton, snoozeButton} {
		if result, err = c.react(ctx, a); errors.Is(err, nextcloud.ErrLobby) {
			return outbox.Result{Outcome: outbox.Failed, Note: err.Error()}, nil
		} else if err != nil || result.Outcome != outbox.Done {
			break
		}
	}
	return result, err
}
