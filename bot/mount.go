package bot

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/goaux/timer"

	"tickler/nextcloud"
)

const mountCheckEvery = 15 * time.Second

// watchMount makes a lost mount known. Nothing else would: the last good jobs go on.
func (b *Bot) watchMount(ctx context.Context) {
	for {
		var lost error
		if err := b.turns.Folders.Probe(ctx); errors.Is(err, nextcloud.ErrUnavailable) {
			lost = fmt.Errorf("the mount is gone: %w", err)
		}
		switch was := *b.mountErr.Swap(&lost); {
		case lost != nil && was == nil:
			b.log.Error("nothing can be saved, and no edit is noticed", "error", lost)
		case lost == nil && was != nil && ctx.Err() == nil:
			b.log.Info("the mount is back")
		}
		if timer.Sleep(ctx, mountCheckEvery) != nil {
			return
		}
	}
}
