// Package quota tells how full the bot's Nextcloud storage is, and which folder
// fills it. Any user can fill it through their share, and then nobody can save.
package quota

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/goaux/timer"

	"tickler/nextcloud"
)

// Advice says what to do about storage that is low.
const Advice = "make that folder smaller, or raise the quota of the bot's account"

const (
	checkEvery = 2 * time.Minute
	usersDir   = "Users"
	// noteName is the file in the data folder that holds the warning, for `tickler status`.
	noteName = "quota.txt"
)

// Check describes the storage. It is low if less than a tenth is free.
func Check(ctx context.Context, client *nextcloud.Client) (finding string, low bool, err error) {
	all, err := client.Usage(ctx, "")
	switch {
	case err != nil:
		return "", false, err
	case all.Free < 0:
		return size(all.Used) + " used, with no quota", false, nil
	}
	total := all.Used + all.Free
	finding = fmt.Sprintf("%s of the bot's %s is used", size(all.Used), size(total))
	if all.Free >= total/10 || all.Largest == "" {
		return finding, false, nil
	}
	if all.Largest == usersDir {
		if all, err = client.Usage(ctx, usersDir); err != nil {
			return "", false, err
		}
	}
	return fmt.Sprintf("%s, and %q takes %s", finding, all.Largest, size(all.LargestSize)), true, nil
}

func size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }

// Watch keeps the warning in the data folder up to date until ctx ends, and logs when it starts.
func Watch(ctx context.Context, client *nextcloud.Client, dataDir string, log *slog.Logger) {
	note := filepath.Join(dataDir, noteName)
	for timer.Sleep(ctx, checkEvery) == nil {
		switch finding, low, err := Check(ctx, client); {
		case err != nil: // an outage is reported elsewhere
		case !low:
			_ = os.Remove(note) // it is seldom there
		default:
			if Warning(dataDir) == "" {
				log.Warn("the storage is nearly full; "+Advice, "usage", finding)
			}
			_ = os.WriteFile(note, []byte(finding), 0o600) // if that fails, the log repeats it
		}
	}
}

// Warning returns what Watch last found, if the storage was low.
func Warning(dataDir string) string {
	finding, _ := os.ReadFile(filepath.Join(dataDir, noteName))
	return string(finding)
}
