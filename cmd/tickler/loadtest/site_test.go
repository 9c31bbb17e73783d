package loadtest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

const botID = "tickler"

// site is a stand-in whose users have talked to the bot and saved their files an hour ago.
type site struct {
	*front
	server *standin.Server
	bot    nextcloud.Account
	users  []user
}

type user struct {
	id   nextcloud.UserID
	room nextcloud.RoomToken // where their reminders go
}

// plan says what a site holds.
type plan struct {
	users int
	// groups is how many group rooms the users share. With none, reminders go to one-to-one rooms.
	groups int
	// resting is how many jobs each user has that are not due during a run.
	resting int
	// probes are the due times of further one-offs, which the users have in turn.
	probes []time.Time
}

func newSite(b *testing.B, p plan) *site {
	server := standin.New(standin.Options{})
	server.SkewClock(-time.Hour)
	defer server.SkewClock(0)
	s := &site{front: newFront(b, server), server: server, bot: server.AddUser(standin.User{ID: botID})}
	s.bot.URL = s.url
	client := signIn(b, s.bot)

	for i := range p.users {
		u := user{id: nextcloud.UserID(fmt.Sprint("user", i))}
		server.AddUser(standin.User{ID: u.id})
		switch {
		case p.groups == 0:
			u.room = server.OneToOne(botID, u.id)
		case i < p.groups:
			u.room = server.Group(fmt.Sprint("Team ", i), u.id, botID)
		default:
			u.room = s.users[i%p.groups].room
			server.AddMember(u.room, u.id)
		}
		_, err := client.Post(b.Context(), u.room, nextcloud.Post{Text: "Hello"})
		check(b, err)
		check(b, server.WriteFile(botID, "Users/"+string(u.id)+"/tickler/config/CRON.md", p.file(i, u)))
		s.users = append(s.users, u)
	}
	return s
}

func signIn(b *testing.B, account nextcloud.Account) *nextcloud.Client {
	client, err := nextcloud.New(account, nextcloud.NewTransport())
	check(b, err)
	_, err = client.SignIn(b.Context())
	check(b, err)
	return client
}

// richKinds are the schedules and options beyond plain cron, all starting on the day of a time.
func richKinds(at time.Time) []string {
	date := at.Format(time.DateOnly)
	series := func(days, more string) string {
		return fmt.Sprintf("cron = \"%d %d %s\"\nstart = %q\n%s", at.Minute(), at.Hour(), days, date, more)
	}
	return []string{
		fmt.Sprintf("at = %q\nbefore = [\"1w\", \"1d at 20:00\", \"0\"]", at.AddDate(0, 0, 8).Format("2006-01-02 15:04")),
		series("L * *", "calendar = \"working\"\nholidays = \"DE-BY\""),
		series("15 * *", `shift = "earlier"`),
		series("* * mon-fri", "holidays = \"FR\"\nskip = [\"holidays\", \"aug\"]"),
		series("* * tue", "weeks = \"odd\"\nturns = [\"paper\", \"glass\"]"),
		series("* * *", `cycle = "21d on, 7d off"`),
		series("* * *", "turns = [\"40 mg\", \"20 mg\"]\nturn_length = [\"2d\", \"5d\"]"),
		series("* * *", "after_done = \"3d\"\nnag = \"15m\""),
	}
}

// file is the CRON.md of the nth user. Of the resting jobs, a quarter are one-offs, a quarter weekly, and half of the rich kinds.
func (p plan) file(nth int, u user) []byte {
	var jobs strings.Builder
	add := func(name, text, schedule string) {
		fmt.Fprintf(&jobs, "\n[[jobs]]\nname = \"reminder-%s\"\n%s\nprompt = %q\nroom = %q\n", name, schedule, text, u.room)
	}
	for i := range p.resting {
		at := time.Now().In(berlin).AddDate(0, 0, 2+i%4).Add(time.Duration(nth*i%600) * time.Minute)
		schedule := once(at)
		if kinds := richKinds(at); i%2 == 1 {
			schedule = kinds[i/2%len(kinds)]
		} else if i%4 == 2 {
			schedule = fmt.Sprintf(`cron = "%d %d * * %d"`, at.Minute(), at.Hour(), at.Weekday())
		}
		add(fmt.Sprint("resting-", i), fmt.Sprintf("Call the dentist about appointment %d of %s", i, u.id), schedule)
	}
	for i := nth; i < len(p.probes); i += p.users {
		add(fmt.Sprint("probe-", i), fmt.Sprintf("%s %d", probeWord, i), once(p.probes[i].UTC()))
	}
	return fmt.Appendf(nil, "```toml\ntimezone = %q\nlanguage = \"en\"\n%s```\n", berlin, &jobs)
}

var berlin, _ = time.LoadLocation("Europe/Berlin")

func once(at time.Time) string {
	return fmt.Sprintf("cron = \"%d %d %d %d *\"\nonce = true\nyear = %d\nsecond = %d\ntimezone = %q",
		at.Minute(), at.Hour(), at.Day(), at.Month(), at.Year(), at.Second(), at.Location())
}

// stream returns due times from a few seconds on, so many in each second.
func stream(perSecond int, length time.Duration) (times []time.Time) {
	first := time.Now().Truncate(time.Second).Add(5 * time.Second)
	for i := range perSecond * int(length.Seconds()) {
		times = append(times, first.Add(time.Duration(i/perSecond)*time.Second))
	}
	return times
}

const probeWord = "Probe"

var probeText = regexp.MustCompile(probeWord + ` (\d+)`)

// probes returns the posts of probes by their number, and fails if one came twice.
func (s *site) probes(b *testing.B) map[int]request {
	posts := map[int]request{}
	for _, r := range s.since(time.Time{}, saying(probeWord)) {
		number, err := strconv.Atoi(probeText.FindStringSubmatch(r.text)[1])
		check(b, err)
		if _, again := posts[number]; again {
			b.Fatalf("probe %d was posted twice", number)
		}
		posts[number] = r
	}
	return posts
}
