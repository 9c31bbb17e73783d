package main

import (
	"github.com/spf13/cobra"

	"tickler/bot"
	"tickler/config"
)

func forgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget USER",
		Short: "Delete all the bot's data about a person",
		Long: `Forget deletes a user's folder and its share, their reminders in the calendar, their
data in the database, and the folders of deleted users who had the same id. It says what
it did, and cannot be undone. It does not ask first. Messages in Talk stay.

Stop the bot first, and run this with the bot's settings and system account. It needs
Nextcloud, but the user need not exist there any more. It exits with 1 if it fails, or
if the bot has no data about that id.`,
		Example:           "  tickler forget alice\n  sudo -u tickler tickler forget 'mai tran' --config /etc/tickler/config.toml",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	return withSettings(cmd, func(cfg config.Config, args []string) error {
		if err := cfg.Nextcloud.Validate(); err != nil {
			return statusError{err, exitSettings}
		}
		return bot.Forget(cmd.Context(), cfg, nil, args[0], cmd.OutOrStdout())
	})
}
