package loadtest

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"tickler/cmd/tickler/internal/child"
	"tickler/nextcloud"
	"tickler/nextcloud/standin"
	"tickler/scheduler"
)

const (
	heavyID   = "heavy"
	heavyWord = "Heavy"
	maxJobs   = 2000
	maxList   = 1000
	maxText   = 4000
	// hourlyCap is how many of one owner's reminders are posted singly.
	hourlyCap = 500
)

// heavyJobs are the kinds of job that cost most, each as the lines after its name.
var heavyJobs = map[string]func(due time.Time) string{
	"jobs": func(due time.Time) string { return "prompt = 'Heavy'\n" + once(due) },
	"texts": func(due time.Time) string {
		return fmt.Sprintf("prompt = 'Heavy %s'\nnote = '%[1]s'\n%s", strings.Repeat("<*", maxText/2-3), once(due))
	},
	"lists": func(due time.Time) string {
		return fmt.Sprintf("prompt = 'Send this exact message: %sHeavy'\nsecond = %d\ncron = %s\nskip = %s", strings.Repeat("@a ", maxList), due.Second(),
			fullList(func(int) string { return "* * * * *" }),
			fullList(func(i int) string { return due.AddDate(0, 0, i+2).Format(time.DateOnly) }))
	},
	// Each entry is tried in each of the minutes around the time that it counts back from.
	"slow-rules": func(due time.Time) string {
		return fmt.Sprintf("prompt = 'Heavy'\nsecond = %d\nbefore = '1d'\ncron = %s", due.Second(), fullList(func(int) string { return "* * * * *" }))
	},
	// Every match is skipped. A one-off looks for a match of each entry, which costs more.
	"never":      neverMatches,
	"never-once": func(due time.Time) string { return neverMatches(due) + "\nonce = true" },
}

func neverMatches(due time.Time) string {
	return fmt.Sprintf("prompt = 'Heavy'\nuntil = '2500-01-01'\ncron = %s\nskip = %s",
		fullList(func(i int) string { return fmt.Sprintf("%d 9 1 1,7 *", i%60) }),
		fullList(func(i int) string {
			return time.Date(due.Year(), time.Month(1+6*i), 1, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		}))
}

func fullList(item func(int) string) string {
	items := make([]string, maxList)
	for i := range items {
		items[i] = item(i)
	}
	return "['" + strings.Join(items, "','") + "']"
}

// heavyFile has 500 one-offs for the rooms, and then as many of a job as fit.
func heavyFile(job string, due time.Time, rooms []nextcloud.RoomToken) []byte {
	const end = "```\n"
	file := []byte("```toml\ntimezone = 'UTC'\n")
	for i := range maxJobs {
		lines := job
		if i < hourlyCap {
			lines = heavyJobs["jobs"](due)
		}
		entry := fmt.Sprintf("[[jobs]]\nname = 'reminder-h%d'\nroom = '%s'\n%s\n", i, rooms[i%len(rooms)], lines)
		if len(file)+len(entry)+len(end) <= scheduler.MaxBytes {
			file = append(file, entry...)
		}
	}
	return append(file, end...)
}

// BenchmarkNeighbour times one user's reminders, one a second, while another is at
// every limit: their file is read, 500 of their posts fall due in four rooms with
// the rest of their jobs, and they save the file again. The two share one of the rooms.
func BenchmarkNeighbour(b *testing.B) {
	binary := child.Build(b)
	for _, kind := range slices.Sorted(maps.Keys(heavyJobs)) {
		b.Run(kind, func(b *testing.B) { measureNeighbour(b, binary, heavyJobs[kind]).report(b) })
	}
}

func measureNeighbour(b *testing.B, binary string, job func(time.Time) string) figures {
	probes := stream(1, time.Minute)
	s := newSite(b, plan{users: 1, groups: 1, probes: probes})
	s.server.AddUser(standin.User{ID: heavyID})
	s.server.AddMember(s.users[0].room, heavyID)
	rooms := []nextcloud.RoomToken{s.users[0].room}
	for i := range 3 {
		rooms = append(rooms, s.server.Group(fmt.Sprint("Busy ", i), heavyID, botID))
	}
	d := newDaemon(b, binary, s.bot)
	d.load(len(probes))
	defer d.Kill()
	s.slowDown(serverDelay)

	due := probes[len(probes)/2].UTC()
	file := heavyFile(job(due), due, rooms)
	save := func(at time.Time, content []byte) {
		time.Sleep(time.Until(at))
		check(b, s.server.WriteFile(botID, "Users/"+heavyID+"/tickler/config/CRON.md", content))
	}
	save(probes[0], file)
	save(due.Add(5*time.Second), bytes.ReplaceAll(file, []byte(heavyWord), []byte("HeavY")))
	s.await(b, len(probes), time.Time{}, saying(probeWord))
	heavy := s.since(due, func(r request) bool { return strings.Contains(strings.ToLower(r.text), "reminder: heavy") })

	var delays []time.Duration
	for i, post := range s.probes(b) {
		delays = append(delays, post.arrived.Sub(probes[i]))
	}
	return figures{
		"p50-ms": milliseconds(quantile(delays, 0.5)), "max-ms": milliseconds(quantile(delays, 1)),
		"heavy-posts": float64(len(heavy)), "file-kB": float64(len(file)) / 1e3, "cpu-s": d.usage().cpuSeconds, "peak-MB": d.usage().peakMB,
	}
}
