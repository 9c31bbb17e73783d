package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tickler/config"
	"tickler/nextcloud"
)

func loginCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "login URL",
		Short: "Get an app password for the bot's account, and save it",
		Long: `Login prints a link, at which you sign in as the bot's account and grant access.
It then saves the address, the user and a new app password in the settings file,
readable by its owner alone. The file's other settings stay.`,
		Example: "  tickler login https://cloud.example.org",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("login takes your Nextcloud's address, as in: tickler login https://cloud.example.org")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	path := configFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return login(cmd, args[0], cmp.Or(*path, config.DefaultPath(os.Environ())))
	}
	return cmd
}

func login(cmd *cobra.Command, address, path string) error {
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	flow, err := nextcloud.StartLogin(cmd.Context(), address, nil)
	if err != nil {
		return fmt.Errorf("cannot start a login: %w", err)
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "Open this link in a private browser window, and sign in as the bot's account, not as yourself:\n\n  %s\n\nWaiting...\n", flow.URL)
	account, err := flow.Wait(cmd.Context())
	if err != nil {
		return fmt.Errorf("nothing was saved: %w", err)
	}
	err = config.SaveAccount(path, config.Nextcloud{URL: account.URL, User: account.User, AppPassword: config.Secret(account.Password)})
	if err != nil {
		return fmt.Errorf("the app password was not saved, so revoke it under Settings, Security: %w", err)
	}
	fmt.Fprintf(out, "Signed in as %s, and saved in %s. Next: tickler doctor\n", account.User, path)
	for _, name := range []string{"NEXTCLOUD_URL", "NEXTCLOUD_USER", "NEXTCLOUD_APP_PASSWORD", "NEXTCLOUD_APP_PASSWORD_FILE"} {
		if os.Getenv(name) != "" {
			fmt.Fprintf(out, "Unset %s first: it overrides the file.\n", name)
		}
	}
	return nil
}
