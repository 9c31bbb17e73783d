package nextcloud_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

func TestContractReadAndUpdate(t *testing.T) {
	contract(t, func(w *world) {
		files, top := w.bot.Files(), w.folder(w.bot)
		path := top + "/a b%20#?+&'é/config/CRON.md"
		equal(w, "without its top folder", must(files.Read(w.Context(), path, limit)), nextcloud.File{})
		check(add(w, files, path, "one"))
		equal(w, "missing", must(files.Read(w.Context(), path+".old", limit)), nextcloud.File{})

		written := must(files.Update(w.Context(), path, limit, addLine("two")))
		equal(w, "content", string(written.Content), "one\ntwo\n")
		equal(w, "read back", must(files.Read(w.Context(), path, 8)), written)
		equal(w, "after no change", must(files.Update(w.Context(), path, limit, addLine("two"))), written)
		refused(w, "reading past the limit", errOf(files.Read(w.Context(), path, 7)), nextcloud.ErrTooLarge)
		refused(w, "writing past the limit", errOf(files.Update(w.Context(), path, 9, addLine("three"))), nextcloud.ErrTooLarge)

		emptied := must(files.Update(w.Context(), path, limit, func(nextcloud.File) ([]byte, error) { return []byte{}, nil }))
		equal(w, "emptied", must(files.Read(w.Context(), path, limit)), emptied)
		check(w.bot.DeleteFile(w.Context(), path))
		equal(w, "deleted", must(files.Read(w.Context(), path, limit)), nextcloud.File{})
	})
}

// This is the habit that the write protocol is there for.
func TestContractSavesInOneSecondShareAnETag(t *testing.T) {
	contract(t, func(w *world) {
		path := w.folder(w.bot) + "/f.md"
		check(add(w, w.bot.Files(), path, "x"))
		etags := map[string]bool{}
		for i := range 10 {
			etags[w.dav(w.bot, "PUT", path, strings.Repeat("x", i)).header.Get("OC-ETag")] = true
		}
		if len(etags) == 10 {
			w.Error("every save got an ETag of its own")
		}
	})
}

func TestContractSaveBetweenReadAndWrite(t *testing.T) {
	for name, ahead := range map[string]time.Duration{"just saved": 0, "a second ahead": time.Second, "a year ahead": 365 * 24 * time.Hour} {
		t.Run(name, func(t *testing.T) {
			contract(t, func(w *world) {
				path := w.folder(w.bot) + "/f.md"
				check(add(w, w.bot.Files(), path, "start"))
				w.dav(w.bot, "PUT", path, "first\n", "X-OC-MTime", fmt.Sprint(time.Now().Add(ahead).Unix()))
				var once sync.Once
				file := must(w.bot.Files().Update(w.Context(), path, limit, func(f nextcloud.File) ([]byte, error) {
					once.Do(func() {
						time.Sleep(min(ahead, time.Second))
						w.dav(w.bot, "PUT", path, "first\nhand\n")
					})
					return addLine("bot")(f)
				}))
				equal(w, "content", string(file.Content), "first\nhand\nbot\n")
			})
		})
	}
}

func TestContractFutureTimeIsFixed(t *testing.T) {
	contract(t, func(w *world) {
		path := w.folder(w.bot) + "/f.md"
		check(add(w, w.bot.Files(), path, "start"))
		w.dav(w.bot, "PUT", path, "x\n", "X-OC-MTime", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
		check(add(w, w.bot.Files(), path, "bot"))
		equal(w, "in the past", must(w.bot.Files().Read(w.Context(), path, limit)).Modified.Before(time.Now()), true)
	})
}

// The user saves as the web editor does, with a plain If-Match, in bursts and with pauses.
func TestContractRaceOfAppends(t *testing.T) {
	contract(t, func(w *world) {
		top := w.folder(w.bot)
		check(add(w, w.bot.Files(), top+"/f.md", "start"))
		shared := must(w.bot.Share(w.Context(), top, w.ann.Self())).Target + "/f.md"
		bot, ann := w.bot, w.ann
		if w.fake != nil { // requests take time, so that they can overlap
			w.transport = slow(w.transport)
			bot = w.signIn(bot.account)
		}

		var sides sync.WaitGroup
		sides.Go(func() {
			pauses := rand.New(rand.NewPCG(1, 2))
			for i := 0; i < 100; {
				old := w.dav(ann, "GET", shared, "")
				if old.status != http.StatusOK {
					continue
				}
				line := fmt.Sprintln("ann", i)
				if w.dav(ann, "PUT", shared, old.body+line, "If-Match", old.header.Get("OC-ETag")).status == http.StatusNoContent {
					i++
					if pauses.IntN(5) == 0 {
						time.Sleep(time.Duration(pauses.IntN(3500)) * time.Millisecond)
					}
				}
			}
		})
		for i := 0; i < 100; {
			if err := add(w, bot.Files(), top+"/f.md", fmt.Sprint("bot ", i)); !errors.Is(err, nextcloud.ErrLocked) {
				is(w, "Update", err, nil)
				i++
			}
		}
		sides.Wait()

		counts, turns, previous := map[string]int{}, 0, ""
		for line := range strings.Lines(content(w, bot.Files(), top+"/f.md")) {
			side, _, _ := strings.Cut(line, " ")
			if counts[side]++; side != previous {
				turns, previous = turns+1, side
			}
		}
		equal(w, "lines", counts, map[string]int{"start\n": 1, "ann": 100, "bot": 100})
		if w.Logf("the sides took %d turns", turns); turns < 5 {
			w.Error("that was no race")
		}
	})
}

func TestContractShares(t *testing.T) {
	contract(t, func(w *world) {
		top := w.folder(w.bot)
		dir := top + "/user/" + top
		check(add(w, w.bot.Files(), dir+"/f.md", "one"))
		share := must(w.bot.Share(w.Context(), dir, w.binh.Self()))
		equal(w, "target", share.Target, top)
		equal(w, "sharing twice gives the same", must(w.bot.Share(w.Context(), dir, w.binh.Self())) == share, true)
		equal(w, "edit", w.dav(w.binh, "PUT", top+"/f.md", "two").status, http.StatusNoContent)
		equal(w, "create", w.dav(w.binh, "PUT", top+"/g.md", "x").status, http.StatusForbidden)
		equal(w, "delete", w.dav(w.binh, "DELETE", top+"/f.md", "").status, http.StatusForbidden)
		equal(w, "leave", w.dav(w.binh, "DELETE", top, "").status, http.StatusNoContent)
		equal(w, "content", content(w, w.bot.Files(), dir+"/f.md"), "two")

		again := must(w.bot.Share(w.Context(), dir, w.binh.Self()))
		equal(w, "shared again", w.dav(w.binh, "GET", top+"/f.md", "").body, "two")
		check(w.bot.Unshare(w.Context(), again))
		equal(w, "unshared", w.dav(w.binh, "GET", top+"/f.md", "").status, http.StatusNotFound)

		refused(w, "missing path", errOf(w.bot.Share(w.Context(), top+"/none", w.binh.Self())), nextcloud.ErrNotFound)
		refused(w, "unknown user", errOf(w.bot.Share(w.Context(), dir, "nobody at all")), nextcloud.ErrNotFound)
		id, found := strings.CutPrefix(must(w.bot.FileLink(w.Context(), dir+"/f.md")), w.bot.account.URL+"/index.php/f/")
		equal(w, "link ends in an id", found && id != "" && strings.Trim(id, "0123456789") == "", true)
	})
}

func TestContractForeignFolder(t *testing.T) {
	contract(t, func(w *world) {
		top := w.folder(w.ann)
		path := top + "/binh/f.md"
		check(add(w, w.ann.Files(), path, "planted"))
		w.either(func(s *standin.Server) { s.Share(w.ann.Self(), top, w.bot.Self()) }, func() {
			w.ocs(w.ann, "POST", "/apps/files_sharing/api/v1/shares",
				url.Values{"path": {top}, "shareType": {"0"}, "shareWith": {string(w.bot.Self())}, "permissions": {"31"}}.Encode())
		})
		equal(w, "visible", w.dav(w.bot, "GET", path, "").body, "planted\n")

		children := watch(w.T, w.bot.Files(), top, "f.md")
		refused(w, "Read", errOf(w.bot.Files().Read(w.Context(), path, limit)), nextcloud.ErrForeign)
		refused(w, "Update", add(w, w.bot.Files(), path, "x"), nextcloud.ErrForeign)
		refused(w, "creating", add(w, w.bot.Files(), top+"/new/f.md", "x"), nextcloud.ErrForeign)
		refused(w, "DeleteFile", w.bot.DeleteFile(w.Context(), path), nextcloud.ErrForeign)
		time.Sleep(time.Second)
		equal(w, "children reported", len(children), 0)
	})
}

func TestContractWatch(t *testing.T) {
	contract(t, func(w *world) {
		const timeout = 8 * time.Second
		top, files := w.folder(w.bot), w.bot.Files()
		children := watch(w.T, files, top, "config/f.md")
		time.Sleep(time.Second) // it finds no folder at first
		check(add(w, files, top+"/mai tran/config/f.md", "x"))
		await(w.T, children, "mai tran", timeout)

		// The second save may keep the file's ETag.
		for range 2 {
			w.dav(w.bot, "PUT", top+"/mai tran/config/f.md", "y")
		}
		await(w.T, children, "mai tran", timeout)
		check(add(w, files, top+"/bob/config/f.md", "x"))
		equal(w, "the only change", <-children, "bob")
		check(w.bot.DeleteFile(w.Context(), top+"/mai tran"))
		await(w.T, children, "mai tran", timeout)
	})
}
