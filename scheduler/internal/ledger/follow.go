package ledger

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"time"

	"tickler/scheduler/internal/cronfile"
)

// For how long, and how many, delivered jobs are recognised when they come back.
const (
	tombstoneAge  = 30 * 24 * time.Hour
	maxTombstones = cronfile.MaxJobs
	// reuseAfter is when a delivered one-off that would match again, such as "0 9 * * *", is typed anew.
	reuseAfter = 12 * time.Hour
)

// earliestDate is the first time that is taken for a date, rather than for any number.
var earliestDate = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// ReadInfo says when and why a version was read.
type ReadInfo struct {
	Modified time.Time // the file's own time
	Began    time.Time // when this read began
	Now      time.Time
	// Started is when this process did. LastRead is zero until it has read the file once.
	Started, LastRead time.Time
	// Guess is the owner's zone, if it was asked for.
	Guess string
	// Retried says that the attempt before this read failed.
	Retried bool
	// Ours says that the version is the very one that was just written.
	Ours bool
}

// watchLag is the longest that a save goes unnoticed while the file is watched.
const watchLag = time.Minute

// firstScan is how long a start may take to read every file.
const firstScan = 10 * time.Minute

// savedAt returns when the version was saved: its modification time, clamped
// between the previous read and now.
func (s ReadInfo) savedAt(storedRead time.Time) time.Time {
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

// newDatabaseGap is how long a file counts as unread when a new database first meets it.
const newDatabaseGap = 24 * time.Hour

// unseenSince returns from when the file may have had saves that were never read.
func (s ReadInfo) unseenSince(storedRead time.Time) time.Time {
	previous, lately := cmp.Or(s.LastRead, storedRead), s.Now.Add(-watchLag)
	watched := !s.LastRead.IsZero() && !s.Retried && !s.savedAt(storedRead).Before(lately)
	switch {
	case previous.IsZero() && !s.savedSinceStart():
		return s.Now.Add(-newDatabaseGap)
	case previous.IsZero(), watched && previous.Before(lately):
		return lately
	}
	return previous
}

func (s ReadInfo) savedSinceStart() bool {
	return s.Modified.After(s.Started) && s.Modified.Before(s.Now.Add(watchLag))
}

// follower takes one version into a book.
type follower struct {
	Book     // the new one
	overlay  *overlay
	version  Version
	from, to defaults // the owner's, before and after
	saved    time.Time
	unseen   time.Time // earlier saves may have come since then
	now      time.Time
	first    bool // no version has been usable before
	newFile  bool // the file is new, rather than the database
}

// Follow returns the book after a version of the file. Changes that match waiting
// edits count as those edits, also if they were written before a crash. The rest was done
// by hand, and is kept for the next report.
func (b Book) Follow(v Version, waiting []Edit, read ReadInfo) Book {
	b = b.noticeUnrecorded(v, read)
	f := follower{Book: b.withOwnHead(), version: v, from: b.defaults(), saved: read.savedAt(b.ReadAt), now: read.Now, first: !b.Followed}
	f.newFile = b.OwedSince.IsZero() && read.savedSinceStart() && read.Modified.Sub(read.Started) > firstScan
	if f.unseen = read.unseenSince(b.ReadAt); !b.OwedSince.IsZero() {
		f.unseen = slices.MinFunc([]time.Time{f.unseen, b.OwedSince, cmp.Or(b.ReadAt, f.now.Add(-newDatabaseGap))}, time.Time.Compare)
	}
	if v.Hash != b.Hash && v.Hash != missingHash && !read.Ours {
		f.EditingAt = f.saved
	}
	f.Hash, f.ReadAt, f.Unusable, f.Problems = v.Hash, read.Began, !v.Usable, slices.Clone(v.Problems)
	if !v.Usable {
		f.NeedsWriteBack, f.Problems = false, cronfile.WithQuotes(f.Problems, v.content)
		if v.Hash == missingHash && f.first {
			f.Problems = nil
		}
		return f.Book
	}
	f.Followed, f.Guess, f.Records, f.BrokenNames = true, cmp.Or(read.Guess, b.Guess), make([]*Record, 0, len(v.Entries)), nil
	f.Tombstones = recent(f.Tombstones, f.now, tombstoneAge, maxTombstones)
	f.overlay = b.overlay(waiting)
	f.followSettings(waiting)
	f.to = f.defaults()
	f.followJobs()
	f.followRevision(b)
	if b.Hash == "" && !read.savedSinceStart() || !b.OwedSince.IsZero() { // a new database, not a new save
		f.ReportedJobs, f.ReportedSettings, f.OwedSince, f.OldRecords = nil, nil, time.Time{}, nil
	}
	f.pruneApplied(waiting, f.now)
	f.Problems = cronfile.WithQuotes(f.Problems, v.content)
	cronfile.SortByLine(f.Problems)
	return f.Book
}

func (f *follower) followSettings(waiting []Edit) {
	before := f.Settings
	f.Settings = f.version.Settings
	if f.version.SettingsBroken || f.version.ZoneBroken {
		f.Settings = f.Settings.Or(before)
	}
	reported, byChat := cmp.Or(f.ReportedSettings, &before), false
	for _, e := range waiting {
		if sameSettings(e.Settings.Or(f.Settings), f.Settings) {
			reported = new(e.Settings.Or(*reported))
			byChat = byChat || !sameSettings(e.Settings.Or(before), before)
		}
	}
	if byChat {
		f.Applied = append(f.Applied, AppliedChange{At: f.now.Unix(), Revision: f.version.Revision, OldSettings: &before})
	}
	if f.ReportedSettings = reported; sameSettings(*reported, f.Settings) {
		f.ReportedSettings = nil
	}
}

func (f *follower) followJobs() {
	m, nameless := f.overlay.match(f.version), f.version.hasNameless()
	var kept []*Record
	for _, s := range f.overlay.slots {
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
			f.BrokenNames = append(f.BrokenNames, entry.Job.Name)
		case !f.version.ZoneBroken || f.Settings.Zone != "" || entry.Job.Schedule.Zone != "":
			r = f.appeared(entry.Job, f.version.jobs[i])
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

// applySaved returns the slot's record after those of its steps that the file shows.
func (f *follower) applySaved(s *slot, entry *cronfile.Entry) *Record {
	n, old := s.savedSteps(entry), Packed("")
	if s.base != nil {
		old = s.base.Job
	}
	for _, step := range s.steps[:n] {
		change := AppliedChange{Edit: step.edit, Index: step.index, ID: s.id, Old: old, At: f.now.Unix(), Revision: f.version.Revision}
		if step.job != nil {
			change.New = pack(*step.job)
		}
		f.Applied, old = append(f.Applied, change), change.New
	}
	return s.through(n, s.base.withDefaults(f.from, f.to, f.now), f.to, f.now)
}

// stayed follows a job that has an entry.
func (f *follower) stayed(s *slot, entry cronfile.Entry, job Packed) *Record {
	r := f.applySaved(s, &entry)
	if r == nil { // added by an edit, and changed by hand before that was known
		f.noteChange(s.id, nil)
		return f.newRecord(s.id, entry.Job, job, f.saved)
	}
	if entry.Broken || r.Job == job {
		return r
	}
	if !r.withStart(r.Job.unpack(), f.to).Equal(r.withStart(entry.Job, f.to)) {
		f.noteChange(s.id, r)
	}
	return f.revised(r, entry.Job)
}

func (f *follower) newRecord(id ID, job cronfile.Job, packed Packed, since time.Time) *Record {
	return f.unlessTypedInTime(since, func(at time.Time) *Record { return newRecord(id, job, packed, f.to, at) })
}

func (f *follower) revised(r *Record, job cronfile.Job) *Record {
	return f.unlessTypedInTime(f.saved, func(at time.Time) *Record { return r.revised(job, f.to, at, f.now) })
}

// unlessTypedInTime returns a record that counts from since, unless that makes it past
// although an earlier save, which was never read, may have brought it in time.
func (f *follower) unlessTypedInTime(since time.Time, countFrom func(time.Time) *Record) *Record {
	r := countFrom(since)
	if r.State != Past {
		return r
	}
	if late := countFrom(f.unseen); late.Next != 0 && late.Next <= f.now.Unix() {
		return late
	}
	return r
}

// vanished follows a job that has no entry. It returns its record if it goes on.
func (f *follower) vanished(s *slot, nameless bool) *Record {
	r := f.applySaved(s, nil)
	switch {
	case s.base == nil:
		return nil
	case r == nil || r.State == Delivered:
		delete(f.ReportedJobs, s.id)
	case nameless:
		return r
	default:
		f.noteChange(s.id, r)
	}
	if s.base.done() {
		f.Tombstones = append(f.Tombstones, Trace{tombstoneKey(s.base.Job.unpack()), f.now.Unix()})
	}
	return nil
}

// appeared follows an entry that stands for no job.
func (f *follower) appeared(job cronfile.Job, packed Packed) *Record {
	id := f.overlay.freeID(ID(job.Name))
	f.overlay.byID[id] = &slot{id: id}
	cut := f.ReportedJobs[id]
	f.noteChange(id, nil)
	switch {
	case f.wasDelivered(job, f.now.Add(-reuseAfter)), f.wasDelivered(job, time.Time{}) && newRecord(id, job, packed, f.to, f.saved).Next == 0:
		delete(f.ReportedJobs, id)
		return &Record{ID: id, Job: packed, State: Delivered}
	case cut != nil && !cut.done(): // cut in one save and pasted in the next
		return f.revised(cut, job)
	case !f.first, f.newFile:
		return f.newRecord(id, job, packed, f.saved)
	}
	since := cmp.Or(f.OwedSince, f.now)
	if job.Schedule.Once {
		since = cmp.Or(timeInName(job.Name, f.now), f.saved)
	}
	r := f.newRecord(id, job, packed, since)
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

// checkTiming adds the problem of a job that will not fire, or not as it says.
func (f *follower) checkTiming(r *Record, entry cronfile.Entry) {
	schedule := entry.Job.Schedule
	allSkipped := r.State == Ending && (len(schedule.Skip) > 0 || !schedule.Except.IsZero() || !schedule.PausedUntil.IsZero())
	if r.done() || entry.Job.Disabled || r.State == Active && r.Next != 0 && !cronfile.MayWarn(schedule) || allSkipped {
		return
	}
	timing, err := f.to.rule(entry.Job, r.Since)
	if err == nil {
		err = cronfile.Timing(entry.Job.WithHolidays(f.to.holidays), timing, time.Unix(r.After, 0))
	}
	if err != nil {
		f.Problems = append(f.Problems, cronfile.NewProblem(entry.Line, entry.Job.Name, err))
	}
}

// tombstoneKey identifies a delivered job when an old editor tab brings it back.
func tombstoneKey(job cronfile.Job) string {
	return digest([]byte(byNameAndSchedule(job).JSON() + job.Text))
}

// wasDelivered reports whether a job was delivered after a time, as far as that is remembered.
func (h *Head) wasDelivered(job cronfile.Job, after time.Time) bool {
	if len(h.Tombstones) == 0 {
		return false
	}
	key := tombstoneKey(job)
	return slices.ContainsFunc(h.Tombstones, func(t Trace) bool { return t.Key == key && t.At > after.Unix() })
}
