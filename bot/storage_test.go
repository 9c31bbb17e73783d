package bot

import (
	"errors"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tickler/nextcloud"
	"tickler/scheduler"
)

func TestStatusNamesTheFolderThatFillsTheQuota(t *testing.T) {
	trial(t, func(s *stage) {
		status := func() string {
			time.Sleep(2 * time.Minute)
			var out strings.Builder
			s.must(Status(s.t.Context(), s.config, "", &out))
			return out.String()
		}
		s.say("linh", "remind me in 3 hours to stretch")
		s.server.SetQuota(botID, 1<<20)
		status() // from here on, the server's figure of free space is cached
		s.must(s.server.WriteFile(botID, s.path("bob", "TODO.md"), make([]byte, 1<<20)))
		if got := status(); !strings.Contains(got, `"Users/bob" takes 1.0 MiB`) {
			s.t.Errorf("the status is\n%s", got)
		}
		s.must(s.server.WriteFile(botID, s.path("bob", "TODO.md"), nil))
		if got := status(); strings.Contains(got, "storage") {
			s.t.Errorf("after the file was emptied, the status is\n%s", got)
		}
	})
}

// A mount's watch would stop the fake clock, so these two tests run no bot on one.

func TestOnAMountTheLinkLeadsToTheFolder(t *testing.T) {
	trial(t, func(s *stage) {
		synctest.Wait()
		s.bot.turns.Folders.Mounted = true
		s.say("linh", "remind me in 3 hours to stretch")
		time.Sleep(time.Minute)
		link, err := s.bot.turns.Client.FileLink(s.t.Context(), path.Dir(s.path("linh", "CRON.md")))
		s.must(err)
		if got := s.once("linh", "/index.php/f/").Text; !slices.Contains(strings.Fields(got), link) {
			s.t.Errorf("%q does not hold %s", got, link)
		}
	})
}

func TestTheBotChecksItsMountAgainstTheServer(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("linh", "remind me in 3 hours to stretch")
		s.stop()
		s.config.Nextcloud.MountPath = s.t.TempDir()
		s.must(os.Mkdir(filepath.Join(s.config.Nextcloud.MountPath, "Users"), 0o700))
		b, err := Open(s.t.Context(), Options{Config: s.config, Client: s.bot.turns.Client, Log: slog.New(slog.DiscardHandler)})
		s.must(err)
		defer b.Close()
		_, err = b.turns.Folders.Files.Update(s.t.Context(), s.path("linh", "CRON.md"), scheduler.MaxBytes, func(nextcloud.File) ([]byte, error) { return []byte("new"), nil })
		if !errors.Is(err, nextcloud.ErrUnavailable) || !b.turns.Folders.Mounted {
			s.t.Errorf("a write over a file that the mount has not shown: %v", err)
		}
	})
}
