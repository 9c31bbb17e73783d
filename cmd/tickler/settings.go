package main

import (
	"os"

	"github.com/spf13/cobra"

	"tickler/config"
)

// exitSettings tells a service manager that a restart cannot help. It is EX_CONFIG of sysexits.h.
const exitSettings exitStatus = 78

func configFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("config", "", "the settings `file` (default ~/.config/tickler/config.toml, else /etc/tickler/config.toml)")
}

// withSettings gives cmd the --config flag, and has it call run with the settings.
func withSettings(cmd *cobra.Command, run func(cfg config.Config, args []string) error) *cobra.Command {
	path := configFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		cfg, err := config.Load(*path, os.Environ())
		if err != nil {
			return statusError{err, exitSettings}
		}
		return run(cfg, args)
	}
	return cmd
}
