package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/quota"
	"tickler/bot/internal/users"
	"tickler/bot/internal/wording"
	"tickler/config"
	"tickler/scheduler"
	"tickler/scheduler/database"
)

const (
	statusTime       = "2006-01-02 15:04:05 MST"
	statusDeliveries = 20
)

// Status writes what the database knows of one user, or a line for each if user
// is empty. It works while the daemon runs.
func Status(ctx context.Context, settings config.Config, user string, out io.Writer) error {
	path := filepath.Join(settings.DataDir, databaseName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no database at %s: tickler has not run with this data folder", path)
	}
	db, err := database.OpenReadOnly(path)
	if err != nil {
		return err
	}
	defer db.Close()
	standings, err := scheduler.Inspect(ctx, db, time.Now())
	if err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if !running(settings.DataDir) {
		fmt.Fprint(table, "The bot is not running, so nothing is being delivered.\n\n")
	}
	if warning := quota.Warning(settings.DataDir); warning != "" {
		fmt.Fprintf(table, "The storage is full or nearly so: %s. To let everyone save, %s.\n\n", warning, quota.Advice)
	}
	if user == "" {
		waiting, err := outbox.NewJournal(db).Waiting(ctx)
		if err != nil {
			return err
		}
		overview(table, standings, deliver.Deliveries(waiting), settings)
		return table.Flush()
	}
	records, err := outbox.NewJournal(db).OfOwner(ctx, user)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(standings, func(s scheduler.Standing) bool { return string(s.Owner) == user })
	if at < 0 {
		return fmt.Errorf("no CRON.md of user %q has been read; ids are case-sensitive", user)
	}
	if !users.MayUse(settings, user) {
		fmt.Fprintln(table, "Suspended: this user is not in TICKLER_USERS.")
	}
	details(table, standings[at], deliver.Deliveries(records), settings.Log.ReminderText)
	return table.Flush()
}

func overview(out io.Writer, standings []scheduler.Standing, waiting []deliver.Delivery, settings config.Config) {
	undelivered := map[scheduler.Owner]int{}
	for _, d := range waiting {
		if !d.Nag {
			undelivered[d.Firing.Owner]++
		}
	}
	fmt.Fprintln(out, "USER\tJOBS\tPROBLEMS\tWAITING\tNEXT")
	for _, s := range standings {
		var next time.Time
		for _, e := range s.Jobs {
			if !e.Next.IsZero() && (next.IsZero() || e.Next.Before(next)) {
				next = e.Next.In(settings.Zone)
			}
		}
		when := moment(next)
		if !users.MayUse(settings, string(s.Owner)) {
			when = "suspended"
		}
		fmt.Fprintf(out, "%s\t%d\t%d\t%d\t%s\n", s.Owner, len(s.Jobs), len(s.Problems), undelivered[s.Owner], when)
	}
}

func details(out io.Writer, s scheduler.Standing, deliveries []deliver.Delivery, withText bool) {
	label := func(job scheduler.Job) string {
		if withText {
			return fmt.Sprintf("%q %q", job.Name, wording.Excerpt(job.Text))
		}
		return fmt.Sprintf("%q", job.Name)
	}
	slices.SortStableFunc(s.Jobs, func(a, b scheduler.Entry) int { return a.Next.Compare(b.Next) })
	fmt.Fprintf(out, "Time zone: %s\n\nJOB\tNEXT\n", cmp.Or(s.Settings.Zone, "not confirmed"))
	for _, e := range s.Jobs {
		next := moment(e.Next)
		switch {
		case e.Job.Disabled:
			next = "paused"
		case e.Past:
			next = "never: its time had passed when it was saved"
		case e.Fired:
			next = "due, and stays in the file until it is delivered"
		}
		fmt.Fprintf(out, "%s\t%s\n", label(e.Job), next)
	}
	if len(s.Problems) > 0 {
		fmt.Fprintln(out, "\nLINE\tPROBLEM")
	}
	for _, p := range s.Problems {
		if p.Job != "" {
			p.Message = fmt.Sprintf("%q: %s", p.Job, p.Message)
		}
		fmt.Fprintf(out, "%d\t%s\n", p.Line, p.Message)
	}
	fmt.Fprintln(out, "\nDUE\tJOB\tBY\tOUTCOME")
	for i, d := range deliveries {
		if i < statusDeliveries || d.Outcome == outbox.Waiting {
			fmt.Fprintf(out, "%s\t%s\t%s\t%s\n", moment(d.Firing.At), label(d.Firing.Job), d.Way, outcome(d))
		}
	}
}

func outcome(d deliver.Delivery) string {
	switch {
	case d.Outcome == outbox.Done && d.Nag:
		return "nagged at " + moment(d.Ended.In(d.Firing.At.Location()))
	case d.Outcome == outbox.Done:
		return fmt.Sprintf("delivered after %s", d.Ended.Sub(d.Firing.At).Round(100*time.Millisecond))
	case d.Outcome == outbox.Failed:
		return "failed: " + d.Note
	case d.Note != "":
		return fmt.Sprintf("waiting after %d tries: %s", d.Tries, d.Note)
	case d.Nag:
		return "waiting to nag"
	}
	return "waiting"
}

func moment(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Format(statusTime)
}
