package nextcloud

import (
	"context"
	"net/http"
)

// Reactions returns the users who have reacted to a message, by emoji. Unlike a read
// of the chat, it shows a reaction at once. A message that is gone is ErrNotFound.
func (c *Client) Reactions(ctx context.Context, room RoomToken, id MessageID) (map[string][]UserID, error) {
	path, err := room.under("/v1/reaction")
	if err != nil {
		return nil, err
	}
	type actor struct {
		ActorType ActorType
		ActorID   scalar
	}
	all, _, err := ocs[object[map[string][]actor]](ctx, c, http.MethodGet, path+"/"+id.decimal(), nil)
	users := map[string][]UserID{}
	for emoji, actors := range all.value {
		for _, a := range actors {
			if a.ActorType == Users {
				users[emoji] = append(users[emoji], UserID(a.ActorID))
			}
		}
	}
	return users, err
}
