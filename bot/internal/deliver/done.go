package deliver

import (
	"context"

	"tickler/bot/internal/marks"
)

// awaitsDone reports whether a payload is a reminder that asks for a "done".
func (p payload) awaitsDone() bool { return p.nags() }

// MarkDone stores a mark. Doing so again changes nothing.
func (c *Courier) MarkDone(ctx context.Context, m marks.Mark) error { return c.Marks.Add(ctx, m) }
