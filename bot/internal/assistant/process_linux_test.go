package assistant

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestCommandCannotReadTheBotsEnvironment(t *testing.T) {
	got, err := script(`test -r /proc/$PPID/environ && echo open || echo closed`).Run(t.Context(), prompt)
	if err != nil || os.Geteuid() != 0 && got != "closed" {
		t.Errorf("got %q, %v", got, err)
	}
	// Root reads everything, so the flag that stops others is checked too.
	if dumpable, err := unix.PrctlRetInt(unix.PR_GET_DUMPABLE, 0, 0, 0, 0); err != nil || dumpable != 0 {
		t.Errorf("dumpable is %d, %v", dumpable, err)
	}
}
