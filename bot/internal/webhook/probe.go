package webhook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/goaux/timer"

	"tickler/nextcloud"
)

// Why a test call fails.
var (
	ErrNotInstalled = errors.New("it is not installed in Talk")
	ErrSwitchedOff  = errors.New("an admin has switched it off in Talk")
	ErrNoCall       = errors.New("a test call from Nextcloud did not arrive")
)

const (
	// maxName is Talk's limit, in bytes.
	maxName = 64
	// Talk calls before it answers. These allow for a proxy that passes the call on later.
	callLooks, callLookEvery = 10, 200 * time.Millisecond
)

// Name is what an account's webhook is called in Talk. An account sees no URL, and finds it by that alone.
func Name(account nextcloud.UserID) string {
	const suffix = " webhook"
	return string(account[:min(len(account), maxName-len(suffix))]) + suffix // an id is ASCII
}

// InstallCommand is for the admin to run in a shell. It names the secret by a variable.
func InstallCommand(account nextcloud.UserID, url string) string {
	return fmt.Sprintf(`occ talk:bot:install -f webhook -f reaction -- %s "$TICKLER_WEBHOOK_SECRET" %s %s`,
		shellQuote(Name(account)), shellQuote(url), shellQuote("Lets "+string(account)+" answer at once"))
}

func shellQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Prober has Talk make test calls that nobody sees: it switches the webhook on or off in the account's "Note to self".
type Prober struct {
	Client *nextcloud.Client
	// Calls returns how many the receiver has taken.
	Calls func() int64

	room nextcloud.RoomToken
}

// Probe returns the webhook's id, if it is installed, and no error if a call has arrived.
func (p *Prober) Probe(ctx context.Context) (nextcloud.BotID, error) {
	bot, err := p.find(ctx)
	if err != nil {
		return 0, err
	}
	before := p.Calls()
	if err := p.Client.SetBotEnabled(ctx, p.room, bot.ID, !bot.Enabled); errors.Is(err, nextcloud.ErrRejected) {
		return bot.ID, ErrSwitchedOff
	} else if err != nil {
		return bot.ID, err
	}
	for looks := 1; p.Calls() <= before; looks++ {
		if looks == callLooks || timer.Sleep(ctx, callLookEvery) != nil {
			return bot.ID, ErrNoCall
		}
	}
	return bot.ID, nil
}

// find takes the latest of several with the name.
func (p *Prober) find(ctx context.Context) (_ nextcloud.Bot, err error) {
	if p.room == "" {
		if p.room, err = p.Client.NoteToSelf(ctx); err != nil {
			return nextcloud.Bot{}, err
		}
	}
	bots, err := p.Client.Bots(ctx, p.room)
	if err != nil {
		p.room = "" // it may have been deleted
		return nextcloud.Bot{}, err
	}
	if bots = slices.DeleteFunc(bots, func(b nextcloud.Bot) bool { return b.Name != Name(p.Client.Self()) }); len(bots) == 0 {
		return nextcloud.Bot{}, ErrNotInstalled
	}
	return slices.MaxFunc(bots, func(a, b nextcloud.Bot) int { return int(a.ID - b.ID) }), nil
}
