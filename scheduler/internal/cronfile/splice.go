package cronfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

var errMisread = errors.New("the file would not read back as meant, so it was left as it is; fix its problems first")

// Add puts jobs at the end of the block. It makes the block, or its closing
// fence, if that is missing.
func Add(content []byte, owner string, jobs ...Job) ([]byte, error) {
	d, err := openWithBlock(content)
	if err != nil {
		return nil, err
	}
	want := d.read(owner)
	var added strings.Builder
	at, first, inline := d.block.end, d.block.start == d.block.end, d.list > 0 && (len(d.jobs) == 0 || d.jobs[len(d.jobs)-1].inline)
	if inline {
		if at, first = d.list, len(d.jobs) == 0; !first {
			at = d.jobs[len(d.jobs)-1].header.end
		}
	}
	for _, job := range jobs {
		if job, err = asWritten(job, owner); err != nil {
			return nil, err
		}
		pairs := writePairs(jobKeys.write(&jobFields{Job: job, owner: owner}))
		if inline {
			added.WriteString(when(!first, ",\n"+d.indent+"  ") + "{ " + strings.Join(pairs, ", ") + " }")
		} else {
			added.WriteString(when(!first, "\n") + writeLines(d.indent, append([]string{jobHeader}, pairs...)))
		}
		first, want.Entries = false, append(want.Entries, Entry{Job: job})
	}
	return verified(d.apply(insert(at, added.String())), owner, want)
}

// Replace sets the entry at each index to its job, and touches only the keys
// that differ. In a broken entry it turns what it replaces, or cannot read, into comments.
func Replace(content []byte, owner string, jobs map[int]Job) ([]byte, error) {
	indexes := slices.Sorted(maps.Keys(jobs))
	d, err := openAt(content, indexes...)
	if err != nil {
		return nil, err
	}
	want := d.read(owner)
	for _, index := range indexes {
		job, err := asWritten(jobs[index], owner)
		if err != nil {
			return nil, err
		}
		want.Entries[index] = Entry{Job: job}
	}
	// One key can change the default of another: the name decides that of mode. The
	// second round corrects that.
	for round := range 2 {
		var edits []edit
		for _, index := range indexes {
			edits = append(edits, d.rewrite(d.jobs[index], owner, want.Entries[index].Job, round > 0)...)
		}
		content = d.apply(edits...)
		if d, err = openAt(content, indexes...); err != nil {
			return nil, err
		}
	}
	return verified(content, owner, want)
}

// rewrite returns the edits that turn a table into job.
func (d *document) rewrite(t table, owner string, job Job, again bool) []edit {
	var old jobFields
	errs := old.read(t, owner)
	if old.Equal(job) && !slices.ContainsFunc(errs, isFatal) {
		return nil
	}
	wanted, current := jobKeys.write(&jobFields{Job: job, owner: owner}), jobKeys.write(&old)
	stale := func(i int) bool {
		name := wanted[i].key
		overridesRoom := name == "target" && again && old.Room != job.Room
		return wanted[i] != current[i] || overridesRoom || name == "prompt" && (old.Text == "" || old.Execute != job.Execute && !job.Execute)
	}
	return append(d.fixHeader(t), d.setPairs(t, wanted, stale, errs)...)
}

// Remove takes out the entries at these indexes. Comments on lines of their own stay.
func Remove(content []byte, indexes ...int) ([]byte, error) {
	d, err := openAt(content, indexes...)
	if err != nil {
		return nil, err
	}
	gone := make([]bool, len(d.jobs))
	for _, index := range indexes {
		gone[index] = true
	}
	want := d.read("")
	var kept []Entry
	var edits []edit
	for i, t := range d.jobs {
		switch {
		case !gone[i]:
			kept = append(kept, want.Entries[i])
		case !t.inline:
			edits = append(edits, d.removeTable(t)...)
		case len(kept) > 0:
			edits = append(edits, d.removeItem(t.header, d.jobs[i-1].comma)...)
		default:
			edits = append(edits, d.removeItem(t.header, t.comma)...)
		}
	}
	want.Entries = kept
	return verified(d.apply(edits...), "", want)
}

// Set writes the settings that are not zero.
func Set(content []byte, s Settings) ([]byte, error) {
	d, err := openWithBlock(content)
	if err != nil {
		return nil, err
	}
	want := d.read("")
	wanted, current := settingKeys.write(&s), settingKeys.write(&want.Settings)
	stale := func(i int) bool { return wanted[i].toml != "" && wanted[i] != current[i] }
	content, err = verified(d.apply(d.setPairs(d.top, wanted, stale, nil)...), "", File{Entries: want.Entries})
	if err != nil {
		return nil, err
	}
	got := Parse(content, "")
	for i, setting := range settingKeys.write(&got.Settings) {
		if wanted[i].toml != "" && setting != wanted[i] {
			return nil, fmt.Errorf("%s is not a valid %s", wanted[i].toml, setting.key)
		}
	}
	return content, nil
}

// openWithBlock opens content, after giving it a whole block if it has none.
func openWithBlock(content []byte) (*document, error) {
	d, err := open(content)
	if err != nil || d.closed {
		return d, err
	}
	missing := d.indent + d.fence + "\n"
	if d.fence == "" {
		missing = when(d.text != "", "\n") + "```toml\n```\n"
	}
	return open(d.apply(d.insertLines(len(d.text), missing)))
}

// openAt opens content, which must have entries at these indexes.
func openAt(content []byte, indexes ...int) (*document, error) {
	d, err := open(content)
	if err != nil {
		return nil, err
	}
	for _, index := range indexes {
		if index < 0 || index >= len(d.jobs) {
			return nil, fmt.Errorf("the file has no entry %d", index)
		}
	}
	return d, nil
}

// asWritten returns a valid job as it will read back.
func asWritten(job Job, owner string) (Job, error) {
	job.Addressees = unlessOnlyOwner(job.Addressees, owner)
	job.Schedule = job.Schedule.WithLeads(job.Schedule.Leads()...)
	job.Schedule.Cron = slices.Clone(job.Schedule.Cron)
	for i, expression := range job.Schedule.Cron {
		job.Schedule.Cron[i] = normalizeCron(expression)
	}
	return job, job.Validate()
}

// verified returns content if it has the entries that are wanted, and the zone
// if one is.
func verified(content []byte, owner string, want File) ([]byte, error) {
	d, err := open(content)
	if err != nil {
		return nil, err
	}
	got := d.read(owner)
	same := func(a, b Entry) bool { return a.Broken == b.Broken && (a.Broken || a.Job.Equal(b.Job)) }
	if !slices.EqualFunc(got.Entries, want.Entries, same) || want.Settings.Zone != "" && got.Settings.Zone != want.Settings.Zone {
		return nil, errMisread
	}
	return content, nil
}
