package nextcloud_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"tickler/nextcloud"
)

// mounted returns a mount with a Users folder, and the place of cron in it.
func mounted(t *testing.T) (files nextcloud.Files, dir, local string) {
	t.Parallel()
	dir = t.TempDir()
	check(os.Mkdir(filepath.Join(dir, "Users"), 0o700))
	return nextcloud.Mount(dir), dir, filepath.Join(dir, cron)
}

func save(name, text string) { check(os.WriteFile(name, []byte(text), 0o600)) }

func TestMountReadAndUpdate(t *testing.T) {
	files, _, local := mounted(t)
	equal(t, "missing", must(files.Read(t.Context(), cron, limit)), nextcloud.File{})
	check(add(t, files, cron, "one"))
	check(os.Chmod(local, 0o640))
	check(os.Chtimes(local, never, time.Now().Add(time.Hour)))
	check(add(t, files, cron, "two"))
	equal(t, "content", content(t, files, cron), "one\ntwo\n")
	equal(t, "mode", must(os.Stat(local)).Mode(), 0o640)
	equal(t, "files in the folder", len(must(os.ReadDir(filepath.Dir(local)))), 1)
	refused(t, "past the limit", errOf(files.Read(t.Context(), cron, 7)), nextcloud.ErrTooLarge)
	refused(t, "a folder", errOf(files.Read(t.Context(), "Users/ann", limit)), nextcloud.ErrRejected)
}

func TestMountStaysInItsFolder(t *testing.T) {
	files, dir, _ := mounted(t)
	outside := t.TempDir()
	save(filepath.Join(outside, "CRON.md"), "private")
	check(os.Symlink(outside, filepath.Join(dir, "Users/ann")))
	refused(t, "through a link", errOf(files.Read(t.Context(), cron, limit)), nextcloud.ErrUnavailable)
	refused(t, "upwards", add(t, files, "../f.md", "x"), nextcloud.ErrRejected)
}

func TestMountKeepsASaveBetweenReadAndWrite(t *testing.T) {
	files, _, local := mounted(t)
	check(add(t, files, cron, "1111"))
	var once sync.Once
	must(files.Update(t.Context(), cron, limit, func(f nextcloud.File) ([]byte, error) {
		once.Do(func() { // with the same size and time
			save(local, "hand\n")
			check(os.Chtimes(local, never, f.Modified))
		})
		return addLine("bot")(f)
	}))
	equal(t, "content", content(t, files, cron), "hand\nbot\n")
}

func TestMountWritersDoNotLoseEachOthersLines(t *testing.T) {
	files, _, _ := mounted(t)
	var writers sync.WaitGroup
	for i := range 5 {
		writers.Go(func() { is(t, "Update", add(t, files, cron, fmt.Sprint(i)), nil) })
	}
	writers.Wait()
	equal(t, "lines", strings.Count(content(t, files, cron), "\n"), 5)
}

func TestMountWaitsForASaveToEnd(t *testing.T) {
	for name, begin := range map[string]func(local string){
		"half written": func(local string) { save(local, "wh") },
		"moved away":   func(local string) { check(os.Rename(local, local+"~")) },
	} {
		t.Run(name, func(t *testing.T) {
			files, _, local := mounted(t)
			check(add(t, files, cron, "old"))
			begin(local)
			var editor sync.WaitGroup
			editor.Go(func() {
				time.Sleep(20 * time.Millisecond)
				save(local, "whole")
			})
			equal(t, "content", content(t, files, cron), "whole")
			editor.Wait()
		})
	}
}

func TestLostMountIsNeitherEmptyNorWritten(t *testing.T) {
	files, dir, _ := mounted(t)
	check(add(t, files, cron, "x"))
	check(os.RemoveAll(filepath.Join(dir, "Users")))
	unavailable := func(what string, files nextcloud.Files) {
		refused(t, what, errOf(files.Read(t.Context(), cron, limit)), nextcloud.ErrUnavailable)
	}
	unavailable("no mount point", nextcloud.Mount(filepath.Join(dir, "none")))
	unavailable("gone at the start", nextcloud.Mount(dir))
	refused(t, "Update", add(t, nextcloud.Mount(dir), cron, "y"), nextcloud.ErrUnavailable)
	equal(t, "files in the mount point", len(must(os.ReadDir(dir))), 0)
	save(filepath.Join(dir, "stray"), "")
	unavailable("gone, with a file beneath it", files)
	is(t, "a new account", add(t, nextcloud.Mount(dir), cron, "y"), nil)
}

func TestMountWatch(t *testing.T) {
	files, dir, local := mounted(t)
	check(add(t, files, cron, "x"))
	children := watch(t, files, "Users", "CRON.md")
	after := func(child string, act func()) {
		t.Helper()
		time.Sleep(100 * time.Millisecond)
		for len(children) > 0 {
			<-children
		}
		act()
		await(t, children, child, 20*time.Second)
	}
	await(t, children, "ann", 20*time.Second)
	after("ann", func() { save(local, "in place") })
	for range 2 {
		after("ann", func() {
			save(local+".new", "by rename")
			check(os.Rename(local+".new", local))
		})
	}
	after("ann", func() { // a write by another name sends no event here, as behind a network mount
		check(os.Link(local, filepath.Join(dir, "link")))
		save(filepath.Join(dir, "link"), "behind the mount")
	})
	after("mai tran", func() { check(add(t, files, "Users/mai tran/CRON.md", "x")) })
	after("mai tran", func() { check(os.RemoveAll(filepath.Join(dir, "Users/mai tran"))) })
	after("ann", func() {
		check(os.Rename(filepath.Join(dir, "Users"), filepath.Join(dir, "away")))
		time.Sleep(time.Second)
		for len(children) > 0 {
			equal(t, "reported while the mount was gone", <-children == "ann", false)
		}
		check(os.Rename(filepath.Join(dir, "away"), filepath.Join(dir, "Users")))
	})
}

// BenchmarkMountWatch times a save until it is reported, among 1,000 users.
func BenchmarkMountWatch(b *testing.B) {
	dir := b.TempDir()
	for i := range 1000 {
		check(os.MkdirAll(fmt.Sprintf("%s/Users/u%d/config", dir, i), 0o700))
		save(fmt.Sprintf("%s/Users/u%d/config/CRON.md", dir, i), "")
	}
	children := watch(b, nextcloud.Mount(dir), "Users", "config/CRON.md")
	for range 1000 {
		<-children
	}
	for b.Loop() {
		save(dir+"/Users/u7/config/CRON.md", "x")
		<-children
	}
}
