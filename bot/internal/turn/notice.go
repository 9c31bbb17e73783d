package turn

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// A notice answers a message that is not parsed.

// refuse tells a guest once, and a user who may not use the bot once a day.
func (h *Handler) refuse(ctx context.Context, room nextcloud.Room, actor nextcloud.Actor, m heard) error {
	if !m.Addressed || m.Edit != 0 {
		return nil
	}
	key := "away/" + string(room.Token) + "/" + string(actor.Type) + "/" + string(actor.ID)
	if actor.Type == nextcloud.Users {
		return h.notify(ctx, room, m, key+m.At.UTC().Format("/2006-01-02"), wording.NotAllowed)
	}
	if m.User = ""; !h.gates.admit(m.User, m.At) { // all guests share one allowance
		return nil
	}
	return h.notify(ctx, room, m, key, wording.NoGuests)
}

// notify replies without a turn, once for a key.
func (h *Handler) notify(ctx context.Context, room nextcloud.Room, m heard, key string, text wording.Text) error {
	return h.Courier.Say(ctx, h.notice(ctx, room, m, key, text))
}

// notice goes by the message's letters only for a user who has never shown a language.
func (h *Handler) notice(ctx context.Context, room nextcloud.Room, m heard, key string, text wording.Text) deliver.Post {
	voice := h.People.Voice(ctx, m.User, time.UTC)
	person, _ := h.Store.Person(ctx, m.User) // without it, the letters decide
	if person.OwnLanguage(h.Scheduler.Settings(scheduler.Owner(m.User))) == "" {
		voice.Language = cmp.Or(languageOfLetters(m.Text), voice.Language)
	}
	return deliver.Post{Key: key, User: m.User, Room: room.Token, ReplyTo: m.ID, Text: voice.Render(text)}
}

// languageOfLetters is empty if they show none. A word with a capital may be a name, and does not count.
func languageOfLetters(text string) locale.Code {
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return word != strings.ToLower(word) })
	plain := strings.Join(words, " ")
	for _, l := range locale.All() {
		if l.Spells(plain) {
			return l.Code
		}
	}
	return ""
}
