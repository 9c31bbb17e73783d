package webhook

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/goaux/timer"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/rooms"
	"tickler/bot/internal/users"
	"tickler/bot/internal/wording"
	"tickler/config"
	"tickler/nextcloud"
)

const (
	// The inbox trusts the calls for a little longer than probeEvery.
	probeEvery      = 5 * time.Minute
	probeAgainAfter = time.Minute
	// lookEvery is how often the directory is searched for new rooms. That takes no request.
	lookEvery = time.Second
	// adviseAfter lets the answer to a message come first, and its call arrive.
	adviseAfter = 10 * time.Second
)

// Options are what a Service works with.
type Options struct {
	Secret  config.Secret
	DB      *sql.DB
	Client  *nextcloud.Client
	Rooms   *rooms.Directory
	People  *users.People
	Courier *deliver.Courier
	Log     *slog.Logger
}

// Service brings the webhook into the bot's rooms. It tends to each once, so whoever switches it off there has the last word.
type Service struct {
	Options
	Receiver *Receiver

	done table

	mu    sync.Mutex
	talks map[nextcloud.RoomToken]talk // in rooms that have never called
}

// talk is a message to the bot.
type talk struct {
	user nextcloud.UserID
	at   time.Time
}

// Open migrates the table of rooms and loads it.
func Open(ctx context.Context, o Options) (*Service, error) {
	done, err := openTable(ctx, o.DB)
	return &Service{Options: o, Receiver: NewReceiver(o.Secret, o.Rooms.Called), done: done, talks: map[nextcloud.RoomToken]talk{}}, err
}

// Talking hears of each message to the bot.
func (s *Service) Talking(token nextcloud.RoomToken, user nextcloud.UserID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if room, _ := s.Rooms.Progress(token); room.CalledAt.IsZero() && !room.Moderator {
		s.talks[token] = talk{user, time.Now()}
	}
}

// Run tests the webhook now and then, until ctx ends. It tends to the rooms only while
// that passes, since each message there would wait for a call that cannot get through.
func (s *Service) Run(ctx context.Context) {
	select {
	case <-s.Rooms.Listed():
	case <-ctx.Done():
		return
	}
	prober := Prober{Client: s.Client, Calls: s.Receiver.Calls}
	for logged := "nothing"; ; {
		id, err := prober.Probe(ctx)
		if ctx.Err() != nil {
			return
		}
		switch outcome := fmt.Sprint(err); {
		case outcome == logged:
		case err == nil:
			s.Log.Info("the webhook works")
		default:
			s.Log.Warn("the webhook does not work, so the bot polls; see `tickler doctor`", "error", err)
		}
		if logged = fmt.Sprint(err); err == nil {
			s.tendRooms(ctx, id)
		} else if timer.Sleep(ctx, probeAgainAfter) != nil {
			return
		}
	}
}

// tendRooms works until the next test is due. A room that fails waits until then.
func (s *Service) tendRooms(ctx context.Context, id nextcloud.BotID) {
	failed := map[nextcloud.RoomToken]bool{}
	err := s.done.keepOnly(ctx, func(token nextcloud.RoomToken) bool { _, known := s.Rooms.Room(token); return known })
	for end := time.Now().Add(probeEvery); time.Now().Before(end) && ctx.Err() == nil; {
		if err != nil && len(failed) <= 1 { // in an outage, all fail alike
			s.Log.Warn("cannot bring the webhook into a room", "error", err)
		}
		room, found := s.nextRoom(id, failed)
		if !found {
			err = nil
			_ = timer.Sleep(ctx, lookEvery) // the loop checks ctx
		} else if err = s.tend(ctx, room, id); err != nil {
			failed[room.Token], err = true, fmt.Errorf("%s: %w", room.Token, err)
		}
	}
}

// nextRoom picks the most recently active of those where there is something to do.
func (s *Service) nextRoom(id nextcloud.BotID, failed map[nextcloud.RoomToken]bool) (next rooms.Progress, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, room := range s.Rooms.All() {
		bot, isDone := s.done.bots[room.Token]
		t, talked := s.talks[room.Token]
		enable := room.Moderator && bot != id
		advise := !isDone && talked && room.CalledAt.IsZero() && time.Since(t.at) >= adviseAfter && time.Since(t.at) < probeEvery
		if (enable || advise) && room.Readable() && !failed[room.Token] && (!found || room.LastActivity.After(next.LastActivity)) {
			next, found = room, true
		}
	}
	return next, found
}

func (s *Service) tend(ctx context.Context, room rooms.Progress, id nextcloud.BotID) error {
	if room.Moderator {
		if err := s.Client.SetBotEnabled(ctx, room.Token, id, true); err != nil {
			return err
		}
		return s.done.set(ctx, room.Token, id)
	}
	if err := s.advise(ctx, room.Token); err != nil {
		return err
	}
	return s.done.set(ctx, room.Token, advisedOnly)
}

// advise tells a moderator of a group how to enable the webhook: the one who is talking, or else any.
func (s *Service) advise(ctx context.Context, token nextcloud.RoomToken) error {
	members, err := s.Rooms.Members(ctx, token, time.Time{})
	if err != nil {
		return err
	}
	s.mu.Lock()
	speaker := s.talks[token].user
	s.mu.Unlock()
	var moderators []nextcloud.UserID
	for _, m := range members {
		if m.Moderator && !deliver.IsCrowd(string(m.User)) {
			moderators = append(moderators, m.User)
		}
	}
	if len(moderators) == 0 {
		return errors.New("it has no moderator")
	}
	moderator := moderators[max(slices.Index(moderators, speaker), 0)]
	voice := s.People.Voice(ctx, speaker, time.UTC) // the room's language, most likely
	text := voice.Render(wording.EnableWebhook(wording.Mention(moderator), wording.UserText(Name(s.Client.Self()))))
	return s.Courier.Say(ctx, deliver.Post{Key: "webhook/" + string(token), Room: token, Text: text})
}
