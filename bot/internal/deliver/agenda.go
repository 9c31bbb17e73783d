package deliver

import (
	"context"
	"errors"

	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

var errEmptyAgenda = errors.New("nothing is on today's agenda")

// agenda words what its recipient may see of today in a room. It is never stored,
// so a post that goes elsewhere gets the agenda of that place.
func (c *Courier) agenda(ctx context.Context, a attempt, room nextcloud.Room, v wording.Voice) (string, error) {
	text, err := c.Agenda(ctx, room, a.recipient())
	if err == nil && text == nil {
		err = errEmptyAgenda
	}
	return withExplanation(v.Render(text), a.Explanation), err
}
