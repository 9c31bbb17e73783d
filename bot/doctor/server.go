package doctor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"time"

	"tickler/bot/internal/signin"
	"tickler/nextcloud"
)

const (
	noticeableSkew = 30 * time.Second
	maxSkew        = 5 * time.Minute // past this, the scheduler fires nothing
)

func (c *checker) nextcloud(ctx context.Context) {
	client, err := signin.NewClient(c.Config.Nextcloud, c.Transport)
	if err != nil {
		c.fail("account", err, "the bot needs a Nextcloud account of its own")
		return
	}
	server, err := client.SignIn(ctx)
	if !c.signIn(client, err) {
		c.skip("the rest", "Talk, the clock, files and sharing need a sign-in")
		return
	}
	var rooms []nextcloud.Room
	if err == nil {
		rooms, _, err = client.Rooms(ctx, time.Time{})
	}
	if err != nil {
		c.fail("Talk", err, signin.Advice(nextcloud.ErrNoTalk))
	} else {
		c.pass("Talk", fmt.Sprintf("version %s on Nextcloud %s, with every feature that the bot needs", server.TalkVersion, server.Version))
	}
	c.clock(client.ClockOffset())
	c.webhook(ctx, client)
	c.files(ctx, client, c.partner(client.Self(), rooms))
}

// signIn judges the outcome of SignIn, and reports whether the account can be used.
func (c *checker) signIn(client *nextcloud.Client, err error) bool {
	account := c.Config.Nextcloud
	refused := errors.Is(err, nextcloud.ErrUnauthorized) || errors.Is(err, nextcloud.ErrThrottled)
	if err != nil && !refused && !errors.Is(err, nextcloud.ErrNoTalk) {
		c.fail("address", fmt.Errorf("%s: %w", account.URL, err), signin.Advice(err))
		return false
	}
	if isUnencrypted(account.URL) {
		c.warn("address", account.URL+" has no TLS, so the password and every reminder cross the network in the clear", "use https://")
	} else {
		c.pass("address", account.URL)
	}
	if refused {
		c.fail("sign-in", err, signin.Advice(err))
		return false
	}
	if err := signin.ClearRefusals(c.Config); err != nil {
		c.fail("data folder", err, "run doctor as the user that runs the bot")
	}
	if (nextcloud.Account{Password: account.AppPassword.Reveal()}).HasAppPassword() {
		c.pass("sign-in", fmt.Sprintf("as %s, with an app password", client.Self()))
	} else {
		c.warn("sign-in", fmt.Sprintf("as %s, with what looks like the login password, which slows every request", client.Self()),
			"get an app password with `tickler login "+account.URL+"`")
	}
	return true
}

func isUnencrypted(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback()
}

func (c *checker) clock(offset time.Duration) {
	const fix = "turn on time synchronisation (NTP) here and on the server"
	finding := fmt.Sprintf("%s off the server's", offset.Abs().Round(time.Second))
	switch {
	case offset.Abs() > maxSkew:
		c.fail("clock", errors.New(finding+", so no reminder would be sent"), fix)
	case offset.Abs() > noticeableSkew:
		c.warn("clock", finding, fix)
	default:
		c.pass("clock", "it agrees with the server's")
	}
}

// partner is whom to try sharing with. It is empty if nobody is known.
func (c *checker) partner(self nextcloud.UserID, rooms []nextcloud.Room) nextcloud.UserID {
	known := []nextcloud.UserID{c.ShareWith}
	for _, user := range c.Config.Users {
		known = append(known, nextcloud.UserID(user))
	}
	for _, room := range rooms {
		if room.Type == nextcloud.OneToOne {
			known = append(known, nextcloud.UserID(room.Name))
		}
	}
	known = slices.DeleteFunc(known, func(id nextcloud.UserID) bool { return id == "" || id == self })
	return append(known, "")[0]
}
