package nextcloud

import (
	"bytes"
	"context"
	"errors"
	"mime/multipart"
	"net/http"
	"net/url"
)

const statusAPI = "/apps/user_status/api/v1/user_status"

// HasAvatar reports whether the account has a picture other than the initials that the server draws.
// Where the server does not tell, it says yes.
func (c *Client) HasAvatar(ctx context.Context) (bool, error) {
	a, err := c.send(ctx, request{method: http.MethodGet, path: "/index.php/avatar/" + url.PathEscape(string(c.Self())) + "/64"})
	return a.header.Get("X-Nc-Iscustomavatar") != "0", err
}

// SetAvatar makes a square PNG the account's picture.
func (c *Client) SetAvatar(ctx context.Context, png []byte) error {
	var body bytes.Buffer // writing to it cannot fail
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("files[]", "avatar.png")
	_, _ = file.Write(png)
	_ = form.Close()
	a, err := c.send(ctx, request{
		method: http.MethodPost, path: "/index.php/avatar/", body: body.Bytes(), header: http.Header{"Content-Type": {form.FormDataContentType()}},
	})
	if err == nil && !a.mentions(`"success"`) { // a bad picture is 200 too
		return refused(ErrRejected, "the picture was not taken")
	}
	return err
}

// HasStatusMessage reports whether anything shows beside the account's name: a text, an emoji or a ready-made message.
func (c *Client) HasStatusMessage(ctx context.Context) (bool, error) {
	status, _, err := ocs[struct{ Message, Icon, MessageID string }](ctx, c, http.MethodGet, statusAPI, nil)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return status.Message+status.Icon+status.MessageID != "", err
}

// SetStatusMessage shows an emoji and up to 80 characters beside the account's name.
func (c *Client) SetStatusMessage(ctx context.Context, emoji, text string) error {
	return c.command(ctx, http.MethodPut, statusAPI+"/message/custom", url.Values{"statusIcon": {emoji}, "message": {text}})
}
