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
}

// Splice makes the waiting edits in a version that the book has followed, and
// takes out the delivered entries. An edit also gives an unusable file its last good
// jobs and settings back.
func (b Book) Splice(v Version, waiting []Edit) Write {
	w, err := b.splice(v, waiting, true)
	if err != nil && len(waiting) > 0 { // find out which edit fails
		if w, err = b.splice(v, waiting[:1], false); err != nil {
			w.Refused[waiting[0].Key] = refusal(err)
		}
	}
	if err != nil {
		return Write{Refused: w.Refused}
	}
	if bytes.Equal(w.Content, v.content) {
		w.Content = nil
	}
	return w
}

func (b Book) splice(v Version, waiting []Edit, removeDelivered bool) (w Write, err error) {
	o := b.overlay(waiting)
	w = Write{Content: v.content, Refused: o.refused}
	var settings cronfile.Settings
	for _, e := range waiting {
		if o.refused[e.Key] == nil {
			w.Edits, settings = append(w.Edits, e), mergeSettings(e.Settings, settings)
		}
	}
	if !v.Usable {
		if len(w.Edits) == 0 {
			return w, nil
		}
		settings = mergeSettings(settings, mergeSettings(v.Settings, b.Settings))
		if len(bytes.Trim(v.content, "\ufeff \t\r\n")) == 0 {
			w.Content = cronfile.New(settings.Language)
		}
	}
	if w.Content, err = o.spliceJobs(w.Content, v, removeDelivered); err == nil && !sameSettings(settings, cronfile.Settings{}) {
		w.Content, err = cronfile.Set(w.Content, settings)
	}
	return w, err
}

func (o *overlay) spliceJobs(content []byte, v Version, removeDelivered bool) (_ []byte, err error) {
	owner, m := string(o.book.Owner), o.match(v)
	var gone []int
	var added []cronfile.Job
	changed := map[int]cronfile.Job{}
	for _, s := range o.slots {
		index, found := m.entryOf[s]
		if s.delivered() {
			// A broken entry stays: its owner may be giving it a new time.
			if found && removeDelivered && !v.Entries[index].Broken {
				gone = append(gone, index)
			}
			continue
		}
		if len(s.steps) == 0 && (found || v.Usable) {
			continue
		}
		switch job := s.wanted(); {
		case job == nil && found:
			gone = append(gone, index)
		case job == nil:
		case !found:
			added = append(added, *job)
		default:
			changed[index] = *job
		}
	}
	if len(changed) > 0 {
		if content, err = cronfile.Replace(content, owner, changed); err != nil {
			return nil, err
		}
	}
	if len(gone) > 0 {
		if content, err = cronfile.Remove(content, gone...); err != nil {
			return nil, err
		}
	}
	if len(added) > 0 || !v.Usable {
		return cronfile.Add(content, owner, added...)
	}
	return content, nil
}
