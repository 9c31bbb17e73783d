package nextcloud_test

import (
	"strings"
	"testing"
	"time"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

func TestContractContactCards(t *testing.T) {
	contract(t, func(w *world) {
		for user, want := range map[nextcloud.UserID]bool{
			w.bot.Self(): true, w.ann.Self(): true, w.binh.Self(): true,
			"nobody at all": false, nextcloud.UserID(strings.ToUpper(string(w.ann.Self()))): false,
		} {
			equal(w, string(user), must(w.bot.Visible(w.Context(), user)), want)
		}
		equal(w, "nobody's email", must(w.bot.Email(w.Context(), "nobody at all")), "")

		principal := w.request(w.bot, "PROPFIND", "/remote.php/dav/principals/users/"+string(w.ann.Self())+"/",
			`<propfind xmlns="DAV:"><prop><email-address xmlns="http://sabredav.org/ns"/></prop></propfind>`, "Depth", "0")
		equal(w, "the principal has the address", strings.Contains(principal.body, ">ann@example.org<"), true)
	})
}

func TestContractLanguage(t *testing.T) {
	contract(t, func(w *world) {
		equal(w, "a chosen one", must(w.bot.Language(w.Context(), w.ann.Self())), "de")
		equal(w, "nobody's", must(w.bot.Language(w.Context(), "nobody at all")), "")
	})
}

func TestContractMovingAndErasing(t *testing.T) {
	contract(t, func(w *world) {
		ctx, top := w.Context(), w.folder(w.bot)
		equal(w, "a missing folder", must(w.bot.FileNames(ctx, top)), nil)
		for _, name := range []string{"/a/note", "/b c/note"} {
			must(w.bot.Files().Update(ctx, top+name, 100, func(nextcloud.File) ([]byte, error) { return []byte(name), nil }))
		}
		refused(w, "onto another", w.bot.MoveFile(ctx, top+"/a", top+"/b c"), nextcloud.ErrRejected)
		check(w.bot.MoveFile(ctx, top+"/a", top+"/đã dời"))
		refused(w, "again", w.bot.MoveFile(ctx, top+"/a", top+"/z"), nextcloud.ErrNotFound)
		equal(w, "names", must(w.bot.FileNames(ctx, top)), []string{"b c", "đã dời"})
		equal(w, "moved", string(must(w.bot.Files().Read(ctx, top+"/đã dời/note", 100)).Content), "/a/note")

		must(w.bot.Share(ctx, top+"/b c", w.ann.Self()))
		equal(w, "shares ended", must(w.bot.EraseFile(ctx, top+"/b c")), 1)
		equal(w, "names after erasing", must(w.bot.FileNames(ctx, top)), []string{"đã dời"})
	})
}

// Only an admin can do these things, so they are not in the contract.

func TestADisabledUserHasNoContactCard(t *testing.T) {
	onStandin(t, func(w *world) {
		room := must(w.bot.OpenOneToOne(w.Context(), "ann"))
		for _, enabled := range []bool{false, true} {
			w.fake.SetEnabled("ann", enabled)
			equal(w, "visible", must(w.bot.Visible(w.Context(), "ann")), enabled)
			equal(w, "room", w.room(room.Token).Type, nextcloud.OneToOne)
		}
	})
}

func TestTheEmailAddressNeedsNoAddressBook(t *testing.T) {
	onStandin(t, func(w *world) {
		w.fake.SetAddressBook(false)
		equal(w, "the account's own card", must(w.bot.Visible(w.Context(), "bot")), false)
		equal(w, "email", must(w.bot.Email(w.Context(), "ann")), "ann@example.org")
		equal(w, "no email", must(w.bot.Email(w.Context(), "binh le")), "")
	})
}

func TestANewHolderOfAnIDGetsANewRoom(t *testing.T) {
	onStandin(t, func(w *world) {
		old := must(w.bot.OpenOneToOne(w.Context(), "ann")).Token
		said := w.say(w.ann, must(w.ann.OpenOneToOne(w.Context(), "bot")).Token, "hello")
		w.room(old)
		time.Sleep(time.Minute)
		deleted := time.Now()
		w.fake.DeleteUser("ann")
		w.fake.AddUser(standin.User{ID: "ann"})

		changed, _, err := w.bot.Rooms(w.Context(), deleted)
		check(err)
		equal(w, "changed rooms", len(changed), 1)
		equal(w, "type", changed[0].Type, nextcloud.FormerOneToOne)
		equal(w, "author", w.from(old, said)[0].Actor.Type, "deleted_users")
		equal(w, "same room", must(w.bot.OpenOneToOne(w.Context(), "ann")).Token == old, false)
	})
}
