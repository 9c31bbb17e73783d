// Tickler is a reminder bot for Nextcloud Talk. This package is its command
// line: subcommands, signals and wiring, with no policy of its own.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	_ "time/tzdata" // zones must work on a host or image that has none

	"github.com/spf13/cobra"

	_ "tickler/cmd/tickler/internal/needscgo"
)

// version is set by the linker in release builds.
var version string

func main() {
	stopSignals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		stopSignals = append(stopSignals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals...)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(report(rootCommand().ExecuteContext(ctx)))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tickler",
		Short: "Reminders for Nextcloud Talk",
		Long: `Tickler is a reminder bot for Nextcloud Talk. It signs in as an ordinary user,
and keeps each person's reminders in a CRON.md file that they can edit.`,
		Example: `  tickler demo                              try it here, with no account
  tickler login https://cloud.example.org   sign in as the bot's account
  tickler doctor                            check that everything is in place
  tickler run                               start the bot`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetVersionTemplate("tickler {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})
	root.AddCommand(
		parseCommand(), checkCommand(), demoCommand(), loginCommand(), doctorCommand(),
		runCommand(), statusCommand(), healthCommand(), forgetCommand(),
	)
	return root
}

// untrapSignals is for a command that has nothing to tidy up, and may be blocked on its input.
func untrapSignals(*cobra.Command, []string) { signal.Reset() }

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "devel"
}

// exitStatus is an error that sets the exit code and prints nothing.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// statusError is an error with an exit code other than 1.
type statusError struct {
	error
	status exitStatus
}

// report prints err as one line and returns the exit code.
func report(err error) int {
	if err == nil {
		return 0
	}
	status := exitStatus(1)
	if errors.As(err, &status) {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "tickler:", strings.Join(strings.Fields(err.Error()), " "))
	if coded, ok := errors.AsType[statusError](err); ok {
		status = coded.status
	}
	return int(status)
}
