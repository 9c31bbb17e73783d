package loadtest

import (
	"fmt"
	"testing"
	"time"

	"tickler/cmd/tickler/internal/child"
)

const (
	manyUsers = 1000
	jobsEach  = 100
	starts    = 3
)

// BenchmarkPunctuality times the way from the due time to the POST, for ten
// reminders in each second of a minute, with 100,000 other jobs loaded.
func BenchmarkPunctuality(b *testing.B) {
	binary := child.Build(b)
	due := stream(10, maxWait)
	s := newSite(b, plan{users: manyUsers, resting: jobsEach, probes: due})
	d := newDaemon(b, binary, s.bot)
	d.load(manyUsers * jobsEach)

	// The first message makes the bot compile its grammars, which count towards its memory.
	asker, asked := s.users[0].id, time.Now()
	s.server.Say(s.server.OneToOne(asker, botID), asker, "remind me in 3 hours to feed the cat")
	s.await(b, 1, asked, saying("the cat"))

	start := time.Now().Add(3 * time.Second)
	end := start.Add(time.Minute)
	time.Sleep(time.Until(start))
	before := d.usage()
	time.Sleep(time.Until(end))
	after := d.usage()
	time.Sleep(2 * time.Second)

	posts := s.probes(b)
	var delays []time.Duration
	for i, at := range due {
		if at.Before(start) || at.After(end) {
			continue
		}
		post, found := posts[i]
		if !found || post.arrived.Before(at) {
			b.Fatalf("probe %d, due at %v, was posted at %v", i, at, post.arrived)
		}
		delays = append(delays, post.arrived.Sub(at))
	}
	figures{
		"reminders": float64(len(delays)), "p50-ms": milliseconds(quantile(delays, 0.5)),
		"p99-ms": milliseconds(quantile(delays, 0.99)), "max-ms": milliseconds(quantile(delays, 1)),
		"resident-MB": after.residentMB, "peak-MB": after.peakMB,
		"cpu-ms/reminder": 1000 * (after.cpuSeconds - before.cpuSeconds) / float64(len(delays)),
	}.report(b)
}

// BenchmarkStart measures starts with 10,000 and 100,000 jobs, and their ratios.
func BenchmarkStart(b *testing.B) {
	binary := child.Build(b)
	var tenth figures
	for _, users := range []int{manyUsers / 10, manyUsers} {
		b.Run(fmt.Sprint("jobs=", users*jobsEach), func(b *testing.B) {
			all := measureRestarts(b, binary, users)
			all["first-start-s"] = measureFirstStarts(b, binary, users).Seconds()
			all.report(b)
			if users < manyUsers {
				tenth = all
				return
			}
			for unit, value := range tenth {
				b.ReportMetric(all[unit]/value, unit+"-ratio")
			}
		})
	}
}

// BenchmarkMillion is one first start with a million jobs, and the memory after it.
func BenchmarkMillion(b *testing.B) {
	const users = 10 * manyUsers
	binary, s := child.Build(b), newSite(b, plan{users: users, resting: jobsEach})
	d, started := newDaemon(b, binary, s.bot), time.Now()
	d.load(users * jobsEach)
	used := d.usage()
	d.Stop()
	figures{"first-start-s": time.Since(started).Seconds(), "cpu-s": used.cpuSeconds, "resident-MB": used.residentMB, "peak-MB": used.peakMB}.report(b)
}

// measureFirstStarts returns the median time to read and store every file,
// without a database. It includes a stop, which stores the last second's jobs.
func measureFirstStarts(b *testing.B, binary string, users int) time.Duration {
	s := newSite(b, plan{users: users, resting: jobsEach})
	var times []time.Duration
	for range starts {
		d, started := newDaemon(b, binary, s.bot), time.Now()
		d.load(users * jobsEach)
		d.Stop()
		times = append(times, time.Since(started))
	}
	return quantile(times, 0.5)
}

// measureRestarts kills the daemon a few times, and times each restart until an
// overdue reminder is posted. Memory is read when the files have been read again.
func measureRestarts(b *testing.B, binary string, users int) figures {
	s := newSite(b, plan{users: users, resting: jobsEach, probes: stream(1, maxWait)})
	d := newDaemon(b, binary, s.bot)
	d.load(users * jobsEach)
	defer d.Kill()
	s.await(b, 1, time.Now(), saying(probeWord))

	most := d.usage()
	var times []time.Duration
	for range starts {
		// Halfway between two reminders no post is under way, whose outcome would be unknown.
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(1500 * time.Millisecond)))
		d.Kill()
		time.Sleep(time.Second)
		started := time.Now()
		d.Start()
		times = append(times, s.await(b, 1, started, saying(probeWord))[0].arrived.Sub(started))
		s.await(b, users, started, request.isFileRead)
		now := d.usage()
		most.residentMB, most.peakMB = max(most.residentMB, now.residentMB), max(most.peakMB, now.peakMB)
	}
	s.probes(b)
	return figures{"restart-s": quantile(times, 1).Seconds(), "resident-MB": most.residentMB, "peak-MB": most.peakMB}
}
