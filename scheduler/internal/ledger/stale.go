package ledger

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/internal/cronfile"
)

// A stale save comes from an editor that opened the file before a chat change. Its
// revision line tells which changes it has not seen.

// maxVersions is how many earlier versions are recognised when they are put back.
const maxVersions = 200

// Merge returns a stale save with the chat changes that it lacks. A job that both sides
// have changed in the same key stays as it was saved, and so does an earlier version that
// is put back byte for byte. Any other version is returned as it is.
func (b Book) Merge(v Version) Version {
	putBack := slices.ContainsFunc(b.Versions, func(t Trace) bool { return t.Key == v.Hash })
	if !v.Usable || v.Revision == 0 || v.Revision >= b.Revision || putBack {
		return v
	}
	b.Records = b.lastKnown()
	content, err := b.changesSince(v.Revision).mergeJobs(v)
	if settings := b.settingsFor(v); err == nil && !sameSettings(settings, v.Settings) {
		content, err = cronfile.Set(content, settings)
	}
	if err != nil || slices.Equal(content, v.content) {
		return v
	}
	merged := Parse(b.Owner, content, true)
	merged.Hash, merged.merged = v.Hash, true
	return merged
}

// changesSince returns the jobs as they were at a revision. One that chat has changed
// since has a single step, which is all those changes in one.
func (b Book) changesSince(revision int) *overlay {
	o := b.overlay(nil)
	for _, c := range b.Applied {
		if c.Revision <= revision || c.OldSettings != nil {
			continue
		}
		s, job := o.slotFor(c.ID), c.New.job()
		switch {
		case len(s.steps) == 0 && c.Old == "":
			s.base = nil
		case len(s.steps) == 0:
			s.base = &Record{Job: c.Old}
		case s.wanted() != nil && c.Old != "" && job != nil: // leaves out what was typed in between
			job = new(merge(*s.wanted(), c.Old.unpack(), *job))
		}
		s.steps = []step{{job: job}}
	}
	return o
}

func (o *overlay) mergeJobs(v Version) ([]byte, error) {
	m, now := o.match(v), o.book.overlay(nil)
	changes := entryChanges{changed: map[int]cronfile.Job{}}
	for _, s := range o.slots {
		if len(s.steps) == 0 {
			continue
		}
		index, found := m.entryOf[s]
		current, wanted := now.byID[s.id].wanted(), s.wanted()
		if s.base == nil {
			if !found && current != nil && !now.byID[s.id].delivered() {
				changes.added = append(changes.added, *current)
			}
			continue
		}
		if !found || v.Entries[index].Broken {
			continue
		}
		opened, saved := s.base.Job.unpack(), v.Entries[index].Job
		switch {
		case current != nil && !holds(current, &opened, wanted): // a save by hand has overruled the change
		case wanted == nil && saved.Equal(opened):
			changes.removed = append(changes.removed, index)
		case wanted != nil && merge(saved, opened, *wanted).Equal(merge(*wanted, opened, saved)):
			changes.changed[index] = merge(saved, opened, *wanted)
		}
	}
	return changes.apply(v.content, o.book.Owner)
}

// holds reports whether a job shows a change from one state to another. Each is nil for no job.
func holds(job, from, to *cronfile.Job) bool {
	if job == nil || from == nil || to == nil {
		return (job == nil) == (to == nil)
	}
	return merge(*job, *from, *to).Equal(*job)
}

// settingsFor returns a version's settings, with those that only chat has changed since its revision.
func (b Book) settingsFor(v Version) cronfile.Settings {
	i := slices.IndexFunc(b.Applied, func(c AppliedChange) bool { return c.Revision > v.Revision && c.OldSettings != nil })
	if i < 0 || v.SettingsBroken {
		return v.Settings
	}
	opened, settings := *b.Applied[i].OldSettings, v.Settings
	settings.Holidays = pick(b.Settings.Holidays, opened.Holidays, settings.Holidays)
	settings.ShowInCalendar = pick(b.Settings.ShowInCalendar, opened.ShowInCalendar, settings.ShowInCalendar)
	settings.Clock, settings.Snooze = pick(b.Settings.Clock, opened.Clock, settings.Clock), pick(b.Settings.Snooze, opened.Snooze, settings.Snooze)
	settings.Zone, settings.Language = pick(b.Settings.Zone, opened.Zone, settings.Zone), pick(b.Settings.Language, opened.Language, settings.Language)
	if sameClock(opened.DefaultTime, settings.DefaultTime) {
		settings.DefaultTime = b.Settings.DefaultTime
	}
	if sameList(opened.Refuse, settings.Refuse) {
		settings.Refuse = b.Settings.Refuse
	}
	return settings
}

// followRevision remembers a usable version, and what it did to the chat changes that it had not seen.
func (f *follower) followRevision(before Book) {
	v := f.version
	f.Revision, f.NeedsWriteBack = max(f.Revision, v.Revision), v.merged
	if v.Hash == before.Hash {
		return
	}
	if f.Versions = recent(f.Versions, f.now, mergeWindow, maxVersions-1); v.merged {
		f.MergedSave = true
	} else {
		f.Versions = append(f.Versions, Trace{v.Hash, f.now.Unix()})
	}
	if len(f.ReportedJobs) > 0 && len(before.Applied) > 0 {
		f.noteReverted(before)
	}
}

// noteReverted lists the jobs that showed a chat change before this version, and no longer do.
func (f *follower) noteReverted(before Book) {
	was, is, added := before.overlay(nil), f.Book.overlay(nil), map[Packed]ID{}
	for _, r := range f.Records {
		if was.byID[r.ID] == nil {
			added[r.Job] = r.ID
		}
	}
	for _, c := range before.Applied {
		id := c.ID
		if c.New == "" { // a cancelled job that comes back may do so under another ID
			id = cmp.Or(added[c.Old], id)
		}
		if _, changed := f.ReportedJobs[id]; !changed || !f.version.mayLack(c, f.now) {
			continue
		}
		from, to := c.Old.job(), c.New.job()
		if holds(was.byID[id].wanted(), from, to) && !holds(is.byID[id].wanted(), from, to) {
			f.RevertedJobs = append(slices.Clip(f.RevertedJobs), id)
		}
	}
}

// mayLack reports whether the version may have been opened before a change. Without
// a revision line, that is assumed of the recent ones.
func (v Version) mayLack(c AppliedChange, now time.Time) bool {
	if v.Revision == 0 {
		return c.At >= now.Add(-revertWindow).Unix()
	}
	return c.Revision > v.Revision
}
