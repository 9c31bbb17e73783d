// Package profile gives the bot's account an avatar and a status line, where its owner has set none.
package profile

import (
	"context"
	"errors"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

// Complete sets each of the two only if the server says that it is missing.
func Complete(ctx context.Context, client *nextcloud.Client) error {
	return errors.Join(completeAvatar(ctx, client), completeStatus(ctx, client))
}

func completeAvatar(ctx context.Context, client *nextcloud.Client) error {
	if has, err := client.HasAvatar(ctx); has || err != nil {
		return err
	}
	return client.SetAvatar(ctx, avatar())
}

// completeStatus uses the account's language, since everyone sees the same line.
func completeStatus(ctx context.Context, client *nextcloud.Client) error {
	if has, err := client.HasStatusMessage(ctx); has || err != nil {
		return err
	}
	language, err := client.Language(ctx, client.Self())
	if err != nil {
		return err
	}
	return client.SetStatusMessage(ctx, "⏰", wording.Voice{Language: locale.Match(language)}.Render(wording.StatusLine))
}
