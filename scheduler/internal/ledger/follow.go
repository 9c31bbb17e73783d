package ledger

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"time"

	"tickler/scheduler/internal/cronfile"
	"tickler/scheduler/rule"
)

// How long, and how many, delivered jobs are known when they come back.
const (
	tombstoneAge  = 30 * 24 * time.Hour
	maxTombstones = cronfile.MaxJobs
	// reuseAfter is when a delivered one-off that would match again, such as "0 9 * * *", is typed anew.
	reuseAfter = 12 * time.Hour
)

// earliestDate is the first time that is taken for a date, rather than for any number.
var earliestDate = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Sighting is how a version came to be read.
type Sighting struct {
	Modified time.Time // the file's own time
	Began    time.Time // when this read began
	Now      time.Time
	// Started is when this process did. LastRead is zero until it has read the file once.
	Started, LastRead time.Time
	// Guess is the owner's zone, if it was asked for.
	Guess string
	// Ours says that the version is the very one that was just written.
	Ours bool
}

// watchLag is the longest that a save goes unnoticed while the file is watched.
const watchLag = time.Minute

// firstScan is how long a start may take to read every file.
const firstScan = 10 * time.Minute

// savedAt returns when the version was saved: its modification time, clamped
// between the previous read and now.
func (s Sighting) savedAt(storedRead time.Time) time.Time {
	saved, previous := s.Modified, cmp.Or(s.LastRead, storedRead)
	if saved.Before(previous) {
		saved = previous
		// An old version that is put back keeps its time, and the previous read may be days ago.
		if lately := s.Now.Add(-watchLag); !s.LastRead.IsZero() && saved.Before(lately) {
			saved = lately
		}
	}
	if saved.After(s.Now) || saved.Before(earliestDate) {
		return s.Now
	}
	return saved
}

func (s Sighting) savedSinceStart() bool {
	return s.Modified.After(s.Started) && s.Modified.Before(s.Now.Add(watchLag))
}

// follower takes one version into a book.
type follower struct {
	Book     // the new one
	draft    *draft
	version  Version
	from, to *time.Location // the owner's zone before and after
	saved    time.Time
	now      time.Time
	first    bool // no version has been usable before
	newFile  bool // and that is no sign of a new database
}

// Follow returns the book after a version of the file. What the waiting edits
// explain is theirs, also if they were written before a crash. The rest was done
// by hand, and is kept for the next report.
func (b Book) Follow(v Version, waiting []Edit, seen Sighting) Book {
	f := follower{Book: b.withOwnHead(), version: v, from: b.zone(), saved: seen.savedAt(b.ReadAt), now: seen.Now, first: !b.Followed}
	f.newFile = seen.savedSinceStart() && seen.Modified.Sub(seen.Started) > firstScan
	f.Hash, f.ReadAt, f.Unusable, f.Problems = v.Hash, seen.Began, !v.Usable, slices.Clone(v.Problems)
	if !v.Usable {
		if v.Hash == missingHash && f.first {
			f.Problems = nil
		}
		return f.Book
	}
	f.Followed, f.Guess, f.Records, f.Strays = true, cmp.Or(seen.Guess, b.Guess), nil, nil
	f.Tombstones = recent(f.Tombstones, f.now, tombstoneAge, maxTombstones)
	f.draft = b.draft(waiting)
	f.followSettings(waiting)
	f.to = f.zone()
	f.followJobs()
	if b.Hash == "" && !seen.savedSinceStart() { // a new database, not a new save
		f.ToldJobs, f.ToldSettings = nil, nil
	}
	f.forgetMade(waiting, f.now)
	slices.SortStableFunc(f.Problems, func(a, b cronfile.Problem) int { return cmp.Compare(a.Line, b.Line) })
	return f.Book
}

func (f *follower) followSettings(waiting []Edit) {
	before := f.Settings
	f.Settings = f.version.Settings
	if f.version.SettingsBroken || f.version.ZoneBroken {
		f.Settings = over(f.Settings, before)
	}
	told := cmp.Or(f.ToldSettings, &before)
	for _, e := range waiting {
		if sameSettings(over(e.Settings, f.Settings), f.Settings) {
			told = new(over(e.Settings, *told))
		}
	}
	if f.ToldSettings = told; sameSettings(*told, f.Settings) {
		f.ToldSettings = nil
	}
}

func (f *follower) followJobs() {
	m, nameless := f.draft.match(f.version), f.version.hasNameless()
	var kept []*Record
	for _, s := range f.draft.slots {
		if !m.has(s) {
			kept = append(kept, f.vanished(s, nameless))
		}
	}
	for i, entry := range f.version.Entries {
		var r *Record
		switch s := m.slotOf[i]; {
		case s != nil:
			r = f.stayed(s, entry, f.version.jobs[i])
		case entry.Broken:
			f.Strays = append(f.Strays, entry.Job.Name)
		case !f.version.ZoneBroken || f.Settings.Zone != "" || entry.Job.Schedule.Zone != "":
			r = f.appeared(entry.Job)
		}
		if f.place(r); r != nil && !entry.Broken {
			f.checkTiming(r, entry)
		}
	}
	for _, r := range kept {
		f.place(r)
	}
}

// place appends a record, if there is one.
func (f *follower) place(r *Record) {
	if r == nil {
		return
	}
	if n := len(f.Records); n > 0 && r.Position <= f.Records[n-1].Position {
		r = new(*r)
		r.Position = f.Records[n-1].Position + 1
	}
	f.Records = append(f.Records, r)
}

// land returns the slot's record after those of its steps that the file shows.
func (f *follower) land(s *slot, entry *cronfile.Entry) *Record {
	n, old := s.landed(entry), Packed("")
	if s.base != nil {
		old = s.base.Job
	}
	for _, step := range s.steps[:n] {
		f.Made = append(f.Made, Made{step.edit, step.index, s.id, old, f.now.Unix()})
		if old = ""; step.job != nil {
			old = pack(*step.job)
		}
	}
	return s.through(n, s.base.rezoned(f.from, f.to, f.now), f.to, f.now)
}

// stayed follows a job that has an entry.
func (f *follower) stayed(s *slot, entry cronfile.Entry, job Packed) *Record {
	r := f.land(s, &entry)
	if r == nil { // added by an edit, and changed by hand before that was known
		f.noteChange(s.id, nil)
		return newRecord(s.id, entry.Job, f.to, f.saved)
	}
	if entry.Broken || r.Job == job {
		return r
	}
	f.noteChange(s.id, r)
	return r.revised(entry.Job, f.to, f.saved, f.now)
}

// vanished follows a job that has no entry. It returns its record if it goes on.
func (f *follower) vanished(s *slot, nameless bool) *Record {
	r := f.land(s, nil)
	switch {
	case s.base == nil:
		return nil
	case r == nil || r.State == Spent:
		delete(f.ToldJobs, s.id)
	case nameless:
		return r
	default:
		f.noteChange(s.id, r)
	}
	if s.base.done() {
		f.Tombstones = append(f.Tombstones, Trace{epitaph(s.base.Job.unpack()), f.now.Unix()})
	}
	return nil
}

// appeared follows an entry that stands for no job.
func (f *follower) appeared(job cronfile.Job) *Record {
	id := f.draft.freeID(ID(job.Name))
	f.draft.byID[id] = &slot{id: id}
	cut := f.ToldJobs[id]
	f.noteChange(id, nil)
	switch {
	case f.buried(job, f.now.Add(-reuseAfter)), f.buried(job, time.Time{}) && newRecord(id, job, f.to, f.saved).Next == 0:
		delete(f.ToldJobs, id)
		return &Record{ID: id, Job: pack(job), State: Spent}
	case cut != nil && !cut.done(): // cut in one save and pasted in the next
		return cut.revised(job, f.to, f.saved, f.now)
	case !f.first, f.newFile:
		return newRecord(id, job, f.to, f.saved)
	case !job.Schedule.Once:
		return newRecord(id, job, f.to, f.now)
	}
	r := newRecord(id, job, f.to, cmp.Or(timeInName(job.Name, f.now), f.saved))
	r.Recovered = r.Next != 0 && r.Next <= f.now.Unix()
	return r
}

var namedTime = regexp.MustCompile(`^reminder-(\d+)`)

// timeInName returns when a job named reminder-<unix time> was set, or zero.
func timeInName(name string, now time.Time) time.Time {
	if found := namedTime.FindStringSubmatch(name); found != nil {
		if unix, err := strconv.ParseInt(found[1], 10, 64); err == nil && unix >= earliestDate.Unix() && unix <= now.Unix() {
			return time.Unix(unix, 0)
		}
	}
	return time.Time{}
}

// checkTiming adds the problem of a job that will not fire.
func (f *follower) checkTiming(r *Record, entry cronfile.Entry) {
	schedule := entry.Job.Schedule
	satOut := r.State == Ending && (len(schedule.Skip) > 0 || !schedule.PausedUntil.IsZero())
	if r.done() || entry.Job.Disabled || r.State == Active && r.Next != 0 || satOut {
		return
	}
	timing, err := rule.New(schedule, f.to, time.Unix(r.Since, 0))
	if err == nil {
		err = cronfile.Timing(entry.Job, timing, time.Unix(r.After, 0))
	}
	if err != nil {
		f.Problems = append(f.Problems, cronfile.NewProblem(entry.Line, entry.Job.Name, err))
	}
}

// epitaph is how a delivered job is known when an old editor tab brings it back.
func epitaph(job cronfile.Job) string {
	return digest([]byte(string(inNameAndSchedule(job)) + job.Text))
}

// buried reports whether a job was delivered after a time, as far as that is remembered.
func (h *Head) buried(job cronfile.Job, after time.Time) bool {
	if len(h.Tombstones) == 0 {
		return false
	}
	key := epitaph(job)
	return slices.ContainsFunc(h.Tombstones, func(t Trace) bool { return t.Key == key && t.At > after.Unix() })
}
