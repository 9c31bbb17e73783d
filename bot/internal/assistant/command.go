package assistant

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// inherited is all that the command gets of the bot's environment. Proxy
// variables are left out because they can hold a password.
var inherited = []string{"PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TMPDIR", "SSL_CERT_FILE", "SSL_CERT_DIR"}

// command is a program and its arguments. No shell is involved.
type command []string

func (c command) run(ctx context.Context, prompt Prompt) (string, error) {
	if err := hideProcess(); err != nil {
		return "", fmt.Errorf("cannot hide the bot's secrets from the assistant: %w", err)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	output := &limitedBuffer{full: stop}

	cmd := exec.CommandContext(ctx, c[0], c[1:]...)
	cmd.Stdin, cmd.Stdout = strings.NewReader(prompt.Text), output
	cmd.Env = []string{"TICKLER_USER=" + prompt.User, "TICKLER_ROOM=" + prompt.Room, "TZ=" + prompt.Zone}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	cmd.SysProcAttr = ownProcessGroup()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second // for a child that keeps the output open
	if err := cmd.Start(); err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err
		}
		return "", fmt.Errorf("the assistant's command did not start: %w", err)
	}
	err := cmd.Wait()
	_ = cmd.Cancel() // whatever it left running; usually there is nothing

	switch {
	case output.overflowed:
		return "", errOutputTooLarge
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", fmt.Errorf("the assistant's command failed: %w", err)
	}
	return output.text.String(), nil
}

// limitedBuffer collects output, and calls full when there is too much.
type limitedBuffer struct {
	text       strings.Builder
	full       func()
	overflowed bool
}

func (c *limitedBuffer) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > maxOutput {
		c.overflowed = true
		c.full()
		return 0, errOutputTooLarge
	}
	return c.text.Write(p)
}
