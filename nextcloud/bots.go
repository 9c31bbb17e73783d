package nextcloud

import (
	"context"
	"net/http"
	"strconv"
)

// BotID names a webhook that an admin has installed in Talk, which calls it a bot.
type BotID int64

// Bot is such a webhook as one room sees it. Talk calls it for what happens in the rooms where it is enabled.
type Bot struct {
	ID      BotID
	Name    string
	Enabled bool
}

// Bots lists those that can be enabled in a room. It is ErrForbidden unless the account moderates there.
func (c *Client) Bots(ctx context.Context, room RoomToken) ([]Bot, error) {
	path, err := room.under("/v1/bot")
	if err != nil {
		return nil, err
	}
	list, _, err := ocs[[]struct {
		ID    BotID
		Name  string
		State int
	}](ctx, c, http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	var bots []Bot
	for _, b := range list {
		bots = append(bots, Bot{b.ID, b.Name, b.State != 0})
	}
	return bots, nil
}

// SetBotEnabled switches a bot on or off in a room that the account moderates. Talk calls the bot
// about the change. One that is not installed, or that the admin has switched off, is ErrRejected.
func (c *Client) SetBotEnabled(ctx context.Context, room RoomToken, id BotID, on bool) error {
	method := http.MethodDelete
	if on {
		method = http.MethodPost
	}
	return c.inRoom(ctx, method, "/v1/bot", room, strconv.FormatInt(int64(id), 10), nil)
}

// NoteToSelf finds or creates the room that only the account is in.
func (c *Client) NoteToSelf(ctx context.Context) (RoomToken, error) {
	w, _, err := ocs[wireRoom](ctx, c, http.MethodGet, talkAPI+"/v4/room/note-to-self", nil)
	if err == nil && w.Token == "" {
		err = unsure(ErrUnavailable, "the answer names no room")
	}
	return w.Token, err
}
