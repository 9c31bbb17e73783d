package nextcloud

import (
	"cmp"
	"context"
	"path"
	"slices"
)

// Usage is the room that a folder of the account's takes, and has left, in bytes.
type Usage struct {
	Used int64
	Free int64 // negative without a quota
	// Largest is the path of the largest file or folder in it, or empty.
	Largest     string
	LargestSize int64
}

// Usage measures a folder, or all of the account's files if dir is empty. What
// others share with the account does not count.
func (c *Client) Usage(ctx context.Context, dir string) (Usage, error) {
	if dir != "" {
		if err := c.requireOwn(ctx, dir); err != nil {
			return Usage{}, err
		}
	}
	entries, err := c.propfind(ctx, dir, withChildren, "<oc:size/>", "<d:quota-used-bytes/>", "<d:quota-available-bytes/>")
	if err != nil {
		return Usage{}, err
	}
	usage := Usage{Free: entries[0].free}
	own := slices.DeleteFunc(entries[1:], func(e entry) bool { return e.owner != c.Self() })
	for _, e := range own {
		usage.Used += e.size // the root's own size may count received shares
	}
	if usage.Free >= 0 { // the server caches these two figures for five minutes, but not the sizes
		usage.Free = max(0, entries[0].free+entries[0].used-usage.Used)
	}
	if len(own) > 0 {
		largest := slices.MaxFunc(own, func(a, b entry) int { return cmp.Compare(a.size, b.size) })
		usage.Largest, usage.LargestSize = path.Join(dir, largest.name), largest.size
	}
	return usage, nil
}
