package nextcloud_test

import (
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"tickler/nextcloud"
)

// cachedMount is a folder that agrees with the server on one file, and then hears nothing from it.
func cachedMount(w *world) (dir, local string) {
	dir = w.TempDir()
	local = filepath.Join(dir, cron)
	check(os.MkdirAll(filepath.Dir(local), 0o700))
	save(local, "old\n")
	check(w.fake.WriteFile("bot", cron, []byte("old\n")))
	return dir, local
}

func TestAStaleMountIsNotWritten(t *testing.T) {
	for name, edit := range map[string]string{"an edit": "old\nhand\n", "past the limit": string(make([]byte, limit+1))} {
		onStandin(t, func(w *world) {
			dir, local := cachedMount(w)
			files := w.bot.Mount(dir)
			check(w.fake.WriteFile("bot", cron, []byte(edit)))
			refused(w, name, add(w, files, cron, "bot"), nextcloud.ErrUnavailable)
			equal(w, name, content(w, files, cron), "old\n")
			check(os.Remove(local))
			refused(w, "a file that the mount lacks", add(w, files, cron, "bot"), nextcloud.ErrUnavailable)
		})
	}
}

func TestAWriteWaitsForTheMountToCatchUp(t *testing.T) {
	onStandin(t, func(w *world) {
		dir, local := cachedMount(w)
		files := w.bot.Mount(dir)
		var once sync.Once
		var seen []string
		must(files.Update(w.Context(), cron, limit, func(f nextcloud.File) ([]byte, error) {
			once.Do(func() { // between the read and the write, and with the same ETag
				check(w.fake.WriteFile("bot", cron, []byte("hand\n")))
				time.AfterFunc(10*time.Second, func() { save(local, "hand\n") })
			})
			seen = append(seen, string(f.Content))
			return addLine("bot")(f)
		}))
		equal(w, "versions seen", seen, []string{"old\n", "hand\n"})
		equal(w, "content", content(w, files, cron), "hand\nbot\n")
	})
}

func TestAPendingUploadHoldsUpNoWrite(t *testing.T) {
	onStandin(t, func(w *world) {
		dir, _ := cachedMount(w)
		files := w.bot.Mount(dir)
		for _, path := range []string{cron, "Users/new.md"} {
			is(w, "the first write", add(w, files, path, "one"), nil)
			is(w, "the second", add(w, files, path, "two"), nil)
		}
		time.Sleep(time.Minute)
		check(w.fake.WriteFile("bot", cron, []byte("old\n")))
		refused(w, "after the old text was saved again", add(w, files, cron, "three"), nextcloud.ErrUnavailable)
	})
}

func TestAMountIsNotWrittenWhileTheServerIsDown(t *testing.T) {
	onStandin(t, func(w *world) {
		dir, _ := cachedMount(w)
		files := w.through(canned(http.StatusBadGateway, "")).Mount(dir)
		refused(w, "Update", add(w, files, cron, "bot"), nextcloud.ErrUnavailable)
	})
}
