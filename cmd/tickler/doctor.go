package main

import (
	"github.com/spf13/cobra"

	"tickler/bot/doctor"
	"tickler/config"
	"tickler/nextcloud"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Try everything that the bot needs, and say how to fix what fails",
		Long: `Doctor tries the data folder, Nextcloud's address, the sign-in, Talk, the clock,
the webhook, the Users folder, writing, sharing, the mount, email and the assistant.
It exits with 1 if one of them fails.

It makes a test folder, shares it for a moment with one person who uses the bot,
and deletes it. It sends the assistant one short prompt. It sends no message or email.`,
		Example: "  tickler doctor\n  tickler doctor --share-with alice",
		Args:    cobra.NoArgs,
	}
	shareWith := cmd.Flags().String("share-with", "", "the `user` id to try sharing with")
	return withSettings(cmd, func(cfg config.Config, _ []string) error {
		if !doctor.Run(cmd.Context(), doctor.Options{Config: cfg, ShareWith: nextcloud.UserID(*shareWith)}, cmd.OutOrStdout()) {
			return exitStatus(1)
		}
		return nil
	})
}
