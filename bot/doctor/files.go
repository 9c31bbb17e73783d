package doctor

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"tickler/bot/internal/quota"
	"tickler/nextcloud"
)

const probeLimit = 1 << 10

var probeContent = []byte("`tickler doctor` made this folder as a test. It can be deleted.\n")

func (c *checker) files(ctx context.Context, client *nextcloud.Client, partner nextcloud.UserID) {
	switch _, err := client.FileLink(ctx, "Users"); {
	case errors.Is(err, nextcloud.ErrNotFound):
		c.pass("Users", "the first reminder will make this folder")
	case errors.Is(err, nextcloud.ErrForeign):
		c.fail("Users", err, "the bot keeps CRON.md files only in a folder of its own")
	case err != nil:
		c.fail("Users", err, fileAdvice(err))
	default:
		c.pass("Users", "the folder is the bot's own")
	}

	c.storage(ctx, client)

	folder := "tickler-doctor-" + rand.Text()[:8]
	defer c.remove(context.WithoutCancel(ctx), client, folder)
	if err := writeProbe(ctx, client.Files(), folder+"/test.md", probeContent); err != nil {
		c.fail("writing", err, fileAdvice(err))
		c.skip("sharing", "it needs a folder to share")
	} else {
		c.pass("writing", "wrote a file and read it back")
		c.sharing(ctx, client, folder, partner)
	}
	c.mount(ctx, client, folder)
}

func (c *checker) storage(ctx context.Context, client *nextcloud.Client) {
	switch finding, low, err := quota.Check(ctx, client); {
	case err != nil:
		c.skip("storage", err.Error())
	case low:
		c.warn("storage", finding, quota.Advice)
	default:
		c.pass("storage", finding)
	}
}

func writeProbe(ctx context.Context, files nextcloud.Files, path string, content []byte) error {
	_, err := files.Update(ctx, path, probeLimit, func(nextcloud.File) ([]byte, error) { return content, nil })
	if err != nil {
		return err
	}
	return readProbe(ctx, files, path, content)
}

func readProbe(ctx context.Context, files nextcloud.Files, path string, content []byte) error {
	file, err := files.Read(ctx, path, probeLimit)
	if err == nil && !bytes.Equal(file.Content, content) {
		return errors.New("a file did not read back as it was written")
	}
	return err
}

func fileAdvice(err error) string {
	switch {
	case errors.Is(err, nextcloud.ErrStorageFull):
		return "raise the quota of the bot's account, or free some space"
	case errors.Is(err, nextcloud.ErrForbidden):
		return "allow file system access for the app password, and check the server's file access rules"
	}
	return "check that the app password has file system access, and that proxies pass WebDAV (PROPFIND, MKCOL, PUT) to /remote.php/dav"
}

func (c *checker) remove(ctx context.Context, client *nextcloud.Client, folder string) {
	if err := client.DeleteFile(ctx, folder); err != nil && !c.failed {
		c.warn("cleaning up", err.Error(), "delete "+folder+" from the bot's files")
	}
}

func (c *checker) sharing(ctx context.Context, client *nextcloud.Client, folder string, partner nextcloud.UserID) {
	if partner == "" {
		c.skip("sharing", "nobody has written to the bot yet; to try it, add --share-with YOUR-USER-ID")
		return
	}
	share, err := client.Share(ctx, folder, partner)
	if err == nil {
		err = client.Unshare(ctx, share)
	}
	switch {
	case errors.Is(err, nextcloud.ErrThrottled):
		c.warn("sharing", "the server allows 20 new shares in ten minutes", "try again later")
	case err != nil:
		c.fail("sharing", fmt.Errorf("with %s: %w", partner, err),
			"check that user id, and that Administration settings, Sharing, lets the bot's account share with everyone who uses it")
	default:
		c.pass("sharing", fmt.Sprintf("shared a folder with %s, and took it back", partner))
	}
}
