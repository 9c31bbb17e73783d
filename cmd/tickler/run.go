package main

import (
	"errors"

	"github.com/spf13/cobra"

	"tickler/bot"
	"tickler/bot/daemon"
	"tickler/config"
	"tickler/nextcloud"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Start the bot",
		Long: `Run serves everyone on one Nextcloud until it gets SIGTERM or Ctrl-C, and logs to
standard error. It waits for a server that is down. It exits with 78 if the
settings are wrong or the password is refused, and with 1 on other failures.`,
		Example: "  tickler run\n  TICKLER_LISTEN=127.0.0.1:8080 tickler run --config /etc/tickler/config.toml",
		Args:    cobra.NoArgs,
	}
	return withSettings(cmd, func(cfg config.Config, _ []string) error {
		if err := cfg.Nextcloud.Validate(); err != nil {
			return statusError{err, exitSettings}
		}
		defaultGCPercent(runGCPercent)
		err := daemon.Run(cmd.Context(), cfg, cmd.ErrOrStderr())
		if errors.Is(err, nextcloud.ErrUnauthorized) {
			return statusError{err, exitSettings}
		}
		return err
	})
}

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [USER]",
		Short: "Show reminders, problems, and waiting and recent deliveries",
		Long: `Status answers "my reminder never came". It reads the bot's database, also while
the bot runs, and does not contact Nextcloud.`,
		Example:           "  tickler status\n  tickler status 'mai tran'",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	return withSettings(cmd, func(cfg config.Config, args []string) error {
		return bot.Status(cmd.Context(), cfg, append(args, "")[0], cmd.OutOrStdout())
	})
}

func healthCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "health",
		Short:   "Exit with 0 if the running bot is healthy",
		Long:    "Health asks /healthz at the address in TICKLER_LISTEN. It is for containers that have no curl.",
		Example: "  TICKLER_LISTEN=127.0.0.1:8080 tickler health",
		Args:    cobra.NoArgs,
	}
	return withSettings(cmd, func(cfg config.Config, _ []string) error { return daemon.Probe(cmd.Context(), cfg.Listen) })
}
