package nextcloud_test

import (
	"testing"

	"tickler/nextcloud"
)

func TestContractReactionsShowAtOnce(t *testing.T) {
	contract(t, func(w *world) {
		room := w.group()
		id := w.say(w.bot, room, "take your pills")
		equal(w, "before any", len(must(w.bot.Reactions(w.Context(), room, id))), 0)

		check(w.bot.React(w.Context(), room, id, "💤"))
		_, end, err := w.bot.MessagesAfter(w.Context(), room, id)
		check(err)
		_, _, err = w.bot.MessagesAfter(w.Context(), room, end) // which hides the next from such a read
		check(err)
		check(w.binh.React(w.Context(), room, id, "✅"))
		equal(w, "after a tap", must(w.bot.Reactions(w.Context(), room, id)), map[string][]nextcloud.UserID{"💤": {w.bot.Self()}, "✅": {w.binh.Self()}})

		refused(w, "in another room", errOf(w.bot.Reactions(w.Context(), w.group(), id)), nextcloud.ErrNotFound)
		check(w.bot.DeleteMessage(w.Context(), room, id))
		refused(w, "deleted", errOf(w.bot.Reactions(w.Context(), room, id)), nextcloud.ErrNotFound)
	})
}
