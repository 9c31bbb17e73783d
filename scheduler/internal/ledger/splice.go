package ledger

import (
	"bytes"

	"tickler/scheduler/internal/cronfile"
)

// Write is what to do to one version of a file.
type Write struct {
	// Content is nil if the file is as it should be.
	Content []byte
	// Edits are those that Content holds. Those that are neither here nor in
	// Refused wait for another write.
	Edits   []Edit
	Refused map[string]error // by the edit's key

	revision int
}

// Splice makes the waiting edits in a version that the book has followed, and
// does the housekeeping. An edit also gives an unusable file its last good
// jobs and settings back.
func (b Book) Splice(v Version, waiting []Edit) Write {
	w, err := b.splice(v, waiting, true)
	if err != nil && len(waiting) > 0 { // find out which edit fails
		if w, err = b.splice(v, waiting[:1], false); err != nil {
			w.Refused[waiting[0].Key] = refusal(err)
		}
	}
	if err != nil {
		w = Write{Content: v.content, Refused: w.Refused}
	}
	switch changed := !bytes.Equal(w.Content, v.content); {
	case v.merged, changed && len(w.Edits) > 0:
		// A file with no room for the line is still written.
		w.revision = max(b.Revision, b.Reserved, v.Revision) + 1
		if content, err := cronfile.SetRevision(w.Content, string(b.Owner), w.revision); err == nil {
			w.Content = content
		}
	case !changed:
		w.Content = nil
	}
	return w
}

func (b Book) splice(v Version, waiting []Edit, housekeeping bool) (w Write, err error) {
	o := b.overlay(waiting)
	w = Write{Content: v.content, Refused: o.refused}
	var settings cronfile.Settings
	for _, e := range waiting {
		if o.refused[e.Key] == nil {
			w.Edits, settings = append(w.Edits, e), e.Settings.Or(settings)
		}
	}
	if !v.Usable {
		if len(w.Edits) == 0 {
			return w, nil
		}
		settings = settings.Or(v.Settings.Or(b.Settings))
		if len(bytes.Trim(v.content, "\ufeff \t\r\n")) == 0 {
			w.Content = cronfile.New(settings.Language)
		}
	}
	if w.Content, err = o.spliceJobs(w.Content, v, housekeeping); err == nil && !sameSettings(settings, cronfile.Settings{}) {
		w.Content, err = cronfile.Set(w.Content, settings)
	}
	return w, err
}

func (o *overlay) spliceJobs(content []byte, v Version, housekeeping bool) ([]byte, error) {
	m, d := o.match(v), o.book.defaults()
	changes := entryChanges{changed: map[int]cronfile.Job{}, needsBlock: !v.Usable}
	for _, s := range o.slots {
		index, found := m.entryOf[s]
		// A broken entry stays: its owner may be giving it a new time.
		tidy := housekeeping && found && !v.Entries[index].Broken
		switch {
		case s.delivered():
			if tidy {
				changes.removed = append(changes.removed, index)
			}
		case len(s.steps) == 0 && (found || v.Usable):
			// With a new zone, the start would be written as the old one's clocks show it.
			if tidy && s.base != nil && s.base.needsStart() && o.settings.Zone == o.book.Settings.Zone {
				changes.changed[index] = s.base.withStart(v.Entries[index].Job, d)
			}
		case s.wanted() == nil && found:
			changes.removed = append(changes.removed, index)
		case s.wanted() == nil:
		case !found:
			changes.added = append(changes.added, *s.wanted())
		default:
			changes.changed[index] = *s.wanted()
		}
	}
	return changes.apply(content, o.book.Owner)
}

// entryChanges is what to do to a version's entries, by their indexes.
type entryChanges struct {
	changed    map[int]cronfile.Job
	removed    []int
	added      []cronfile.Job
	needsBlock bool // even if nothing is added
}

func (c entryChanges) apply(content []byte, owner Owner) (_ []byte, err error) {
	if len(c.changed) > 0 {
		if content, err = cronfile.Replace(content, string(owner), c.changed); err != nil {
			return nil, err
		}
	}
	if len(c.removed) > 0 {
		if content, err = cronfile.Remove(content, c.removed...); err != nil {
			return nil, err
		}
	}
	if len(c.added) > 0 || c.needsBlock {
		return cronfile.Add(content, string(owner), c.added...)
	}
	return content, nil
}
