package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/goaux/timer"

	"tickler/nextcloud"
)

const syncTimeout = 30 * time.Second // davfs2 and rclone upload after 5 to 10 s

// mount writes a file through the mount and changes it on the server, and looks for each on the other side.
func (c *checker) mount(ctx context.Context, client *nextcloud.Client, folder string) {
	dir := c.Config.Nextcloud.MountPath
	if dir == "" {
		c.skip("mount", "not set up: files go over WebDAV")
		return
	}
	defer os.RemoveAll(filepath.Join(dir, folder))
	path, mount, changed := folder+"/mount.md", nextcloud.Mount(dir), fmt.Appendf(nil, "%sIt was changed on the server.\n", probeContent)
	if err := writeProbe(ctx, mount, path, probeContent); err != nil {
		c.fail("mount", err, "mount the bot's files at NEXTCLOUD_MOUNT_PATH, writable for this user, or unset it to use WebDAV")
	} else if !arrives(ctx, client.Files(), path, probeContent) {
		c.fail("mount", fmt.Errorf("a file written to %s was not on the server after %s", dir, syncTimeout),
			"check that it is the top of the bot's own files, and that its mount or sync client is running")
	} else if err := writeProbe(ctx, client.Files(), path, changed); err != nil {
		c.fail("mount", err, fileAdvice(err))
	} else if !arrives(ctx, mount, path, changed) {
		c.fail("mount", fmt.Errorf("a change made on the server was not in %s after %s, so edits by hand would delay saving", dir, syncTimeout),
			"shorten the mount's cache (rclone: --dir-cache-time 3s), or unset NEXTCLOUD_MOUNT_PATH to use WebDAV")
	} else {
		c.pass("mount", "changes went from "+dir+" to the server, and back")
	}
}

func arrives(ctx context.Context, files nextcloud.Files, path string, content []byte) bool {
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	for readProbe(ctx, files, path, content) != nil {
		if timer.Sleep(ctx, time.Second) != nil {
			return false
		}
	}
	return true
}
