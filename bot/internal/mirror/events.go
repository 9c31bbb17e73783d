package mirror

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aquilax/truncate"

	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// window bounds the runs of a job, by time and by number. The next run is always in it.
type window struct {
	length time.Duration
	runs   int
}

const day = 24 * time.Hour

var (
	// needed is what a calendar must show: the promised 60 days or 200 runs, and enough to last until the next look.
	needed = window{61 * day, 210}
	// written is more, so that an event is not written again at each run.
	written = window{90 * day, 300}
)

// holds reports whether the run with an index is in the window.
func (w window) holds(index int, at, now time.Time) bool {
	return index == 0 || index < w.runs && at.Sub(now) <= w.length
}

const (
	maxDescription = 1000 // characters
	maxNamed       = 10   // people in a title
)

// wantedEvent is the runs of one job that have the same title. It has no UID.
type wantedEvent struct {
	nextcloud.Event
	// key is the same from one look to the next, and is part of the UID.
	key string
	// needed is how many of Starts the calendar must have.
	needed int
}

// reader is the user whom events are worded for.
type reader struct {
	voice wording.Voice
	// person words an addressee.
	person func(id string) wording.Person
}

// eventsOf returns what a calendar is to show of some jobs, from the voice's time on.
func eventsOf(entries []scheduler.Entry, r reader) (events []wantedEvent) {
	r.voice.Plain = true
	for _, entry := range entries {
		if !entry.Next.IsZero() && !entry.Job.Agenda {
			events = append(events, eventsOfJob(entry, r)...)
		}
	}
	return events
}

func eventsOfJob(entry scheduler.Entry, r reader) (events []wantedEvent) {
	now, job := r.voice.Now, entry.Job
	after := slices.MaxFunc([]time.Time{now, entry.Next.Add(-time.Second)}, time.Time.Compare)
	description := nextcloud.CalendarText(truncate.Truncate(job.Note+"\n"+job.Link, maxDescription, "…", truncate.PositionEnd))
	var firstRuns []scheduler.Run // of each event
	index := 0
	for run := range job.Runs(entry.Since.Location(), entry.Since, after) {
		if !written.holds(index, run.At, now) {
			break
		}
		i := slices.IndexFunc(firstRuns, func(first scheduler.Run) bool { return sameTitle(first, run) })
		if i < 0 {
			i, firstRuns = len(events), append(firstRuns, run)
			events = append(events, wantedEvent{
				Event: nextcloud.Event{Title: r.titleOf(run, job.Rota), Description: description},
				key:   digest(append([]string{string(entry.ID), run.Text, strconv.FormatBool(isWarning(run))}, run.Addressees...)...),
			})
		}
		if events[i].Starts = append(events[i].Starts, run.At); needed.holds(index, run.At, now) {
			events[i].needed++
		}
		index++
	}
	return events
}

func isWarning(run scheduler.Run) bool { return run.Occurrence.After(run.At) }

func sameTitle(a, b scheduler.Run) bool {
	return a.Text == b.Text && slices.Equal(a.Addressees, b.Addressees) && isWarning(a) == isWarning(b)
}

func (r reader) titleOf(run scheduler.Run, inRota bool) string {
	whom := wording.People{Persons: wording.Each(run.Addressees[:min(len(run.Addressees), maxNamed)], r.person)}
	return nextcloud.CalendarText(r.voice.Render(wording.WithRemarks(wording.Title(run.Text), []wording.Text{
		wording.If(whom.AreOthers() || inRota && len(whom.Persons) > 0, wording.ForWhom(whom)), wording.If(isWarning(run), wording.MirrorWarning),
	})))
}

// digest stands for some texts in a name on the server.
func digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
