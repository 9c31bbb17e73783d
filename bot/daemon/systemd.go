package daemon

import (
	"context"
	"time"

	systemd "github.com/coreos/go-systemd/v22/daemon"
)

// notify does nothing outside systemd.
func (s *service) notify(state string) {
	if _, err := systemd.SdNotify(false, state); err != nil {
		s.log.Warn("cannot reach systemd", "error", err)
	}
}

// feedWatchdog falls silent while the bot is unhealthy, so that systemd restarts it.
func (s *service) feedWatchdog(ctx context.Context) error {
	timeout, err := systemd.SdWatchdogEnabled(false)
	if err != nil {
		return err
	}
	for ticks := time.Tick(timeout / 4); ; { // a nil channel without a watchdog
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
		if err := s.healthy(); err != nil {
			s.log.Error("unhealthy", "error", err)
		} else {
			s.notify(systemd.SdNotifyWatchdog)
		}
	}
}
