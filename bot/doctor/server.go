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
	holdingSkew    = 5 * time.Minute // past this, the scheduler fires nothing
)

func (e *exam) nextcloud(ctx context.Context) {
	client, err := signin.NewClient(e.Config.Nextcloud, e.Transport)
	if err != nil {
		e.fail("account", err, "the bot needs a Nextcloud account of its own")
		return
	}
	server, err := client.SignIn(ctx)
	if !e.signIn(client, err) {
		e.skip("the rest", "Talk, the clock, files and sharing need a sign-in")
		return
	}
	var rooms []nextcloud.Room
	if err == nil {
		rooms, _, err = client.Rooms(ctx, time.Time{})
	}
	if err != nil {
		e.fail("Talk", err, signin.Advice(nextcloud.ErrNoTalk))
	} else {
		e.pass("Talk", fmt.Sprintf("version %s on Nextcloud %s, with every feature that the bot needs", server.TalkVersion, server.Version))
	}
	e.clock(client.ClockOffset())
	e.files(ctx, client, e.partner(client.Self(), rooms))
}

// signIn judges the outcome of SignIn, and reports whether the account can be used.
func (e *exam) signIn(client *nextcloud.Client, err error) bool {
	account := e.Config.Nextcloud
	refused := errors.Is(err, nextcloud.ErrUnauthorized) || errors.Is(err, nextcloud.ErrThrottled)
	if err != nil && !refused && !errors.Is(err, nextcloud.ErrNoTalk) {
		e.fail("address", fmt.Errorf("%s: %w", account.URL, err), signin.Advice(err))
		return false
	}
	if inTheClear(account.URL) {
		e.warn("address", account.URL+" has no TLS, so the password and every reminder cross the network in the clear", "use https://")
	} else {
		e.pass("address", account.URL)
	}
	if refused {
		e.fail("sign-in", err, signin.Advice(err))
		return false
	}
	if err := signin.Forgive(e.Config); err != nil {
		e.fail("data folder", err, "run doctor as the user that runs the bot")
	}
	if (nextcloud.Account{Password: account.AppPassword.Reveal()}).HasAppPassword() {
		e.pass("sign-in", fmt.Sprintf("as %s, with an app password", client.Self()))
	} else {
		e.warn("sign-in", fmt.Sprintf("as %s, with what looks like the login password, which slows every request", client.Self()),
			"get an app password with `tickler login "+account.URL+"`")
	}
	return true
}

func inTheClear(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback()
}

func (e *exam) clock(offset time.Duration) {
	const mend = "turn on time synchronisation (NTP) here and on the server"
	finding := fmt.Sprintf("%s off the server's", offset.Abs().Round(time.Second))
	switch {
	case offset.Abs() > holdingSkew:
		e.fail("clock", errors.New(finding+", so no reminder would fire"), mend)
	case offset.Abs() > noticeableSkew:
		e.warn("clock", finding, mend)
	default:
		e.pass("clock", "it agrees with the server's")
	}
}

// partner is whom to try sharing with. It is empty if nobody is known.
func (e *exam) partner(self nextcloud.UserID, rooms []nextcloud.Room) nextcloud.UserID {
	known := []nextcloud.UserID{e.ShareWith}
	for _, user := range e.Config.Users {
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
