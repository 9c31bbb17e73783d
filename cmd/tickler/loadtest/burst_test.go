package loadtest

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"tickler/cmd/tickler/internal/child"
	"tickler/nextcloud"
)

const (
	burstSize   = 1000
	serverDelay = 100 * time.Millisecond
	// A first start is followed by some requests for each user, to record whose each folder is.
	timeToLoad, timeToSettle = 15 * time.Second, 40 * time.Second
)

// BenchmarkBurst has one reminder of each of 1,000 users fall due in the same
// second, on a slow server, and compares that with posting alone.
func BenchmarkBurst(b *testing.B) {
	binary := child.Build(b)
	bare := map[int]time.Duration{} // by the number of workers
	for _, kind := range []burst{{0, true}, {50, true}, {burstSize, true}, {50, false}} {
		b.Run(fmt.Sprintf("groups=%d,settled=%t", kind.groups, kind.settled), func(b *testing.B) {
			all := kind.measure(b, binary)
			workers := int(all["workers"])
			if bare[workers] == 0 {
				bare[workers] = postBare(b, workers)
			}
			all["bare-s"], all["ratio"] = bare[workers].Seconds(), all["burst-s"]/bare[workers].Seconds()
			all.report(b)
		})
	}
}

// postBare times a loop that only posts, with the bot's client.
func postBare(b *testing.B, workers int) time.Duration {
	s := newSite(b, plan{users: burstSize})
	client := signIn(b, s.bot)
	s.slowDown(serverDelay)
	var posting errgroup.Group
	posting.SetLimit(workers)
	started := time.Now()
	for _, u := range s.users {
		posting.Go(func() error {
			_, err := client.Post(b.Context(), u.room, nextcloud.Post{Text: "Reminder"})
			return err
		})
	}
	check(b, posting.Wait())
	return time.Since(started)
}

type burst struct {
	groups int
	// settled says that the bot has finished what follows a first start.
	settled bool
}

func (kind burst) measure(b *testing.B, binary string) figures {
	due := time.Now().Truncate(time.Second).Add(timeToLoad)
	if kind.settled {
		due = due.Add(timeToSettle)
	}
	s := newSite(b, plan{users: burstSize, groups: kind.groups, probes: slices.Repeat([]time.Time{due}, burstSize)})
	d := newDaemon(b, binary, s.bot)
	d.load(burstSize)
	defer d.Kill()
	if time.Until(due) < time.Second {
		b.Fatal("the machine is too busy: the files were not loaded in time")
	}
	if kind.settled {
		time.Sleep(time.Until(due) - time.Second)
		if len(s.since(due.Add(-7*time.Second), request.isFileRead)) > 0 {
			b.Fatal("the machine is too busy: the bot has not settled in time")
		}
	}
	s.slowDown(serverDelay)

	// The first message finds the bot not expecting one. Each is from another
	// user, and its answer waits for a write to their file.
	var replies []time.Duration
	for i, after := range []time.Duration{2100 * time.Millisecond, 9 * time.Second, 16 * time.Second} {
		time.Sleep(time.Until(due.Add(after)))
		asker, title := s.users[burstSize-1-i].id, fmt.Sprint("cat number ", i)
		asked := time.Now()
		s.server.Say(s.server.OneToOne(asker, botID), asker, "remind me in 3 hours to feed "+title)
		replies = append(replies, s.await(b, 1, asked, saying(title))[0].answered.Sub(asked))
	}

	posts := s.await(b, burstSize, due, saying(probeWord))
	if distinct := len(s.probes(b)); distinct != burstSize {
		b.Fatalf("%d of %d reminders were posted", distinct, burstSize)
	}
	return figures{
		"burst-s": posts[len(posts)-1].answered.Sub(due).Seconds(), "workers": float64(mostAtOnce(posts)),
		"reply-s":  slices.Max(replies).Seconds(),
		"requests": float64(len(s.since(due, anyRequest))), "cpu-s": d.usage().cpuSeconds,
	}
}

// mostAtOnce counts the requests that were under way together.
func mostAtOnce(requests []request) (most int) {
	var open []request
	for _, r := range requests {
		open = append(slices.DeleteFunc(open, func(o request) bool { return !o.arrived.Add(serverDelay).After(r.arrived) }), r)
		most = max(most, len(open))
	}
	return most
}
