package nextcloud_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tickler/nextcloud"
)

const cron = "Users/ann/CRON.md"

func TestUpdateReadsBackAfterALostAnswer(t *testing.T) {
	for _, edited := range []bool{false, true} {
		onStandin(t, func(w *world) {
			check(add(w, w.bot.Files(), cron, "start"))
			want, puts := "start\nbot\n", 0
			c := w.intercepting("PUT", func(r *http.Request) (*http.Response, error) {
				puts++
				resp, err := w.transport.RoundTrip(r)
				check(errors.Join(err, resp.Body.Close()))
				if edited {
					want += "hand\n"
					check(w.fake.WriteFile("bot", cron, []byte(want)))
				}
				return nil, io.ErrUnexpectedEOF
			})
			file := must(c.Files().Update(w.Context(), cron, limit, addLine("bot")))
			equal(w, "content", string(file.Content), want)
			equal(w, "writes", puts, 1)
		})
	}
}

func TestUpdateReportsAnUnconfirmedWrite(t *testing.T) {
	onStandin(t, func(w *world) {
		check(add(w, w.bot.Files(), cron, "start"))
		down := false
		c := w.through(roundTrip(func(r *http.Request) (*http.Response, error) {
			if down {
				return canned(503, "ServerMaintenanceMode")(r)
			}
			if down = r.Method == http.MethodPut; down {
				return hang(r)
			}
			return w.transport.RoundTrip(r)
		}))
		err := add(w, c.Files(), cron, "x")
		is(w, "Update", err, nextcloud.ErrUnavailable)
		equal(w, "may have acted", nextcloud.MayHaveActed(err), true)
	})
}

func TestUpdateRefusals(t *testing.T) {
	onStandin(t, func(w *world) {
		files := w.bot.Files()
		check(add(w, files, cron, "start"))
		w.fake.LockFile("bot", cron, true)
		refused(w, "locked", add(w, files, cron, "x"), nextcloud.ErrLocked)
		time.AfterFunc(500*time.Millisecond, func() { w.fake.LockFile("bot", cron, false) })
		is(w, "locked for a moment", add(w, files, cron, "later"), nil)

		w.fake.SetQuota("bot", 1)
		refused(w, "over quota", add(w, files, cron, "x"), nextcloud.ErrStorageFull)
		refused(w, "change fails", errOf(files.Update(w.Context(), cron, limit, func(nextcloud.File) ([]byte, error) {
			return []byte("x"), io.ErrNoProgress
		})), io.ErrNoProgress)
		equal(w, "content", content(w, files, cron), "start\nlater\n")
	})
}

func TestUpdateYieldsToAUserWhoNeverStops(t *testing.T) {
	onStandin(t, func(w *world) {
		check(w.fake.WriteFile("bot", cron, nil))
		var user sync.WaitGroup
		user.Go(func() {
			for i := range 150 {
				time.Sleep(300 * time.Millisecond)
				check(w.fake.WriteFile("bot", cron, fmt.Appendln(nil, i)))
			}
		})
		refused(w, "meanwhile", add(w, w.bot.Files(), cron, "x"), nextcloud.ErrLocked)
		is(w, "afterwards", add(w, w.bot.Files(), cron, "bot"), nil)
		user.Wait()
		equal(w, "content", content(w, w.bot.Files(), cron), "149\nbot\n")
	})
}

func TestUpdateGoesByTheServersClock(t *testing.T) {
	for _, skew := range []time.Duration{-time.Hour, time.Hour} {
		onStandin(t, func(w *world) {
			w.fake.SkewClock(skew)
			check(w.fake.WriteFile("bot", cron, []byte("first\n")))
			var once sync.Once
			must(w.bot.Files().Update(w.Context(), cron, limit, func(f nextcloud.File) ([]byte, error) {
				once.Do(func() { check(w.fake.WriteFile("bot", cron, []byte("hand\n"))) })
				return addLine("bot")(f)
			}))
			equal(w, "content", content(w, w.bot.Files(), cron), "hand\nbot\n")
		})
	}
}

func TestUpdateDoesNotReplaceAFileMadeMeanwhile(t *testing.T) {
	onStandin(t, func(w *world) {
		must(w.bot.Files().Update(w.Context(), cron, limit, func(f nextcloud.File) ([]byte, error) {
			if !f.Exists {
				check(w.fake.WriteFile("bot", cron, []byte("hand\n")))
			}
			return addLine("bot")(f)
		}))
		equal(w, "content", content(w, w.bot.Files(), cron), "hand\nbot\n")
	})
}

func TestWatchIsCheapAndOutlastsOutages(t *testing.T) {
	onStandin(t, func(w *world) {
		for i := range 1000 {
			check(w.fake.WriteFile("bot", fmt.Sprintf("Users/u%d/f.md", i), nil))
		}
		var requests atomic.Int64
		var broken atomic.Bool
		children := watch(w.T, w.through(roundTrip(func(r *http.Request) (*http.Response, error) {
			if requests.Add(1); broken.Load() && r.Header.Get("Depth") == "1" {
				return halved(w.transport, io.EOF)(r)
			}
			return w.transport.RoundTrip(r)
		})).Files(), "Users", "f.md")
		for range 1000 {
			<-children
		}
		time.Sleep(time.Second)
		requests.Store(0)
		time.Sleep(time.Minute)
		equal(w, "requests in an idle minute", requests.Load(), 12)

		broken.Store(true)
		check(w.fake.WriteFile("bot", "Users/u7/f.md", []byte("x")))
		time.Sleep(10 * time.Second)
		equal(w, "reported from half a listing", len(children), 0)
		broken.Store(false)
		time.Sleep(5 * time.Second)
		equal(w, "reported afterwards", len(children), 1)
		equal(w, "child", <-children, "u7")
	})
}
