package nextcloud

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	watchInterval = 5 * time.Second
	ownerMemory   = 30 * time.Second
)

// Watch rests on folders' ETags, which change with every write below them.
func (d webDAV) Watch(ctx context.Context, dir, file string, changed func(child string)) error {
	if err := checkPaths(dir, file); err != nil {
		return err
	}
	tick := time.NewTicker(watchInterval)
	defer tick.Stop()
	for known := (listing{}); ; {
		if now, err := d.list(ctx, dir, known); err == nil {
			for _, child := range differing(known.children, now.children) {
				changed(child)
			}
			known = now
		}
		select {
		case <-tick.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// listing holds the ETags of a folder and of the folders in it.
type listing struct {
	etag     string
	children map[string]string
}

// list costs one small request if nothing changed since known.
func (d webDAV) list(ctx context.Context, dir string, known listing) (listing, error) {
	entries, err := d.propfind(ctx, dir, itself)
	if err == nil && entries[0].etag == known.etag {
		return known, nil
	}
	if err == nil {
		entries, err = d.propfind(ctx, dir, withChildren)
	}
	if errors.Is(err, ErrNotFound) {
		return listing{}, nil
	}
	if err != nil {
		return listing{}, err
	}
	now := listing{etag: entries[0].etag, children: map[string]string{}}
	for _, e := range entries[1:] {
		if e.folder && e.owner == d.Self() && validSegment(e.name) {
			now.children[e.name] = e.etag
		}
	}
	return now, nil
}

// differing lists the keys that were added, changed or removed, in order.
func differing(old, now map[string]string) []string {
	keys := maps.Clone(now)
	maps.DeleteFunc(keys, func(key, value string) bool { return old[key] == value })
	names := slices.Collect(maps.Keys(keys))
	for key := range old {
		if _, ok := now[key]; !ok {
			names = append(names, key)
		}
	}
	slices.Sort(names)
	return names
}

// owners remembers for a while whose the top folders are. Shares arrive only there.
type owners struct{ byName sync.Map }

type ownership struct {
	owner UserID
	until time.Time
}

func (o *owners) remember(name string, owner UserID) {
	o.byName.Store(name, ownership{owner, time.Now().Add(ownerMemory)})
}

func (o *owners) forget(name string) { o.byName.Delete(name) }

func (o *owners) lookup(name string) (UserID, bool) {
	stored, _ := o.byName.Load(name)
	known, _ := stored.(ownership)
	return known.owner, time.Now().Before(known.until)
}

// requireOwn checks a path, and that its top folder is there and the account's.
func (c *Client) requireOwn(ctx context.Context, path string) error {
	if err := checkPaths(path); err != nil {
		return err
	}
	top, _, _ := strings.Cut(path, "/")
	if owner, ok := c.owners.lookup(top); ok {
		return c.checkOwner(top, owner)
	}
	_, err := c.propfind(ctx, top, itself)
	return err
}

func (c *Client) checkOwner(path string, owner UserID) error {
	if owner != c.Self() {
		return refused(ErrForeign, fmt.Sprintf("%q is shared by %q; as %s, leave that share", path, owner, c.Self()))
	}
	return nil
}

type depth string

const (
	itself       depth = "0"
	withChildren depth = "1"
)

type entry struct {
	name, etag, fileID string
	owner              UserID
	folder             bool
	size, used, free   int64 // if asked for
}

const propfindBody = `<?xml version="1.0"?><d:propfind xmlns:d="DAV:" xmlns:oc="http://owncloud.org/ns">` +
	`<d:prop><d:getetag/><d:resourcetype/><oc:fileid/><oc:owner-id/>%s</d:prop></d:propfind>`

// propfind describes something of the account's own, and then its children.
// gowebdav cannot ask for owners, and takes half a listing for a whole one.
func (c *Client) propfind(ctx context.Context, path string, d depth, moreProps ...string) ([]entry, error) {
	a, err := c.send(ctx, request{
		method: "PROPFIND", path: c.davPath(path), body: fmt.Appendf(nil, propfindBody, strings.Join(moreProps, "")),
		header: http.Header{"Depth": {string(d)}, "Content-Type": {"application/xml"}},
	})
	if errors.Is(err, ErrNotFound) {
		c.owners.forget(path)
	}
	if err != nil {
		return nil, err
	}
	entries := parseListing(a.body)
	if len(entries) == 0 || entries[0].etag == "" || entries[0].owner == "" {
		return nil, unsure(ErrUnavailable, "the folder listing is malformed")
	}
	if !strings.Contains(path, "/") {
		c.owners.remember(path, entries[0].owner)
	}
	return entries, c.checkOwner(path, entries[0].owner)
}

// parseListing gives nothing unless the listing is whole.
func parseListing(body []byte) []entry {
	var status struct {
		XMLName   xml.Name `xml:"DAV: multistatus"`
		Responses []struct {
			Href  string `xml:"href"`
			Props []struct {
				ETag   string    `xml:"getetag"`
				FileID string    `xml:"fileid"`
				Owner  UserID    `xml:"owner-id"`
				Size   int64     `xml:"size"`
				Used   int64     `xml:"quota-used-bytes"`
				Free   int64     `xml:"quota-available-bytes"`
				Folder *struct{} `xml:"resourcetype>collection"`
			} `xml:"propstat>prop"`
		} `xml:"response"`
	}
	if xml.Unmarshal(body, &status) != nil {
		return nil
	}
	entries := make([]entry, len(status.Responses))
	for i, r := range status.Responses {
		name, err := url.PathUnescape(path.Base(r.Href))
		if err != nil {
			return nil
		}
		for _, p := range r.Props {
			if p.ETag != "" { // the other group lists what was not found
				entries[i] = entry{name, p.ETag, p.FileID, p.Owner, p.Folder != nil, p.Size, p.Used, p.Free}
			}
		}
	}
	return entries
}
