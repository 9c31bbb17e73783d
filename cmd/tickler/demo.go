package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tickler/bot/demo"
	"tickler/config"
)

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Chat with the bot in this terminal, with no account and no settings",
		Long: `Demo runs the real bot against a pretend Nextcloud on this machine, in the host's
time zone. It shows reminders and emails as they arrive, and deletes its files when it ends.`,
		Example: `  tickler demo
  (echo "remind me in 3 seconds to stretch"; sleep 8) | tickler demo`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			signal.Ignore(syscall.SIGPIPE) // `tickler demo | head` must tidy up too
			return demo.Run(cmd.Context(), config.HostZone(os.Getenv("TZ")), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
