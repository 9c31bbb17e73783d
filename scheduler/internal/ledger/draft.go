package ledger

import (
	"fmt"
	"slices"
	"time"

	"tickler/scheduler/internal/cronfile"
)

// draft is a book with the waiting edits laid over it.
type draft struct {
	book     Book
	slots    []*slot // the records, and then the jobs to be added
	byID     map[ID]*slot
	copies   map[ID]int // the suffixes given out, by name
	jobs     int        // how many the file would hold
	settings cronfile.Settings
	refused  map[string]error // by the edit's key
}

// slot is one job with the changes that it waits for.
type slot struct {
	id    ID
	base  *Record // nil for a job to be added
	steps []step
}

// step is a job as one change leaves it, which is nil for a removal.
type step struct {
	job   *cronfile.Job
	edit  string
	index int
	at    time.Time
}

// draft lays the edits over the book, but for the changes that it has already.
func (b Book) draft(edits []Edit) *draft {
	d := &draft{book: b, settings: b.Settings, byID: make(map[ID]*slot, len(b.Records)), copies: map[ID]int{}, refused: map[string]error{}}
	for _, r := range b.Records {
		d.slotFor(r.ID).base = r
		if r.State != Spent {
			d.jobs++
		}
	}
	if len(edits) == 0 {
		return d
	}
	made := map[Made]bool{}
	for _, m := range b.Made {
		made[Made{Edit: m.Edit, Index: m.Index}] = true
	}
	for _, e := range edits {
		if err := d.apply(e, made); err != nil {
			d.refused[e.Key] = err
		}
	}
	return d
}

func (d *draft) slotFor(id ID) *slot {
	if d.byID[id] == nil {
		d.byID[id] = &slot{id: id}
		d.slots = append(d.slots, d.byID[id])
	}
	return d.byID[id]
}

// freeID returns name, with a suffix if a job has that ID.
func (d *draft) freeID(name ID) ID {
	id := name
	for d.byID[id] != nil {
		d.copies[name]++
		id = ID(fmt.Sprintf("%s#%d", name, d.copies[name]+1))
	}
	return id
}

// apply adds the steps of an edit: all of them, or none.
func (d *draft) apply(e Edit, made map[Made]bool) (err error) {
	jobs := d.jobs
	var touched []*slot
	for i, c := range e.Changes {
		if made[Made{Edit: e.Key, Index: i}] {
			continue
		}
		var s *slot
		var job *cronfile.Job
		if s, job, err = d.resolve(c); err != nil {
			break
		}
		if s != nil {
			d.jobs += count(job != nil) - count(s.wanted() != nil && !s.spent())
			s.steps, touched = append(s.steps, step{job, e.Key, i, e.At}), append(touched, s)
		}
	}
	if err == nil && d.jobs > max(jobs, cronfile.MaxJobs) {
		err = ErrTooMany
	}
	if err != nil {
		d.jobs = jobs
		for _, s := range touched {
			s.steps = s.steps[:len(s.steps)-1]
		}
		return err
	}
	d.settings = over(e.Settings, d.settings)
	return nil
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// resolve returns the slot that a change is for and the job that it leaves
// there, or no slot if it adds a job that has been delivered already.
func (d *draft) resolve(c Change) (*slot, *cronfile.Job, error) {
	if c.New == nil {
		return d.slotFor(c.ID), nil, nil
	}
	s, job := d.byID[c.ID], *c.New
	current := s.wanted()
	switch {
	case current != nil && c.Old != nil:
		job = merge(*current, *c.Old, job)
		if s.spent() && job.Schedule.Equal(current.Schedule) {
			return nil, nil, ErrGone
		}
	case c.Old != nil && (c.Old.Schedule.Equal(job.Schedule) || !d.book.buried(*c.Old, time.Time{})):
		return nil, nil, ErrGone
	}
	same := current != nil && job.Equal(*current)
	if same && s.spent() {
		return nil, nil, nil
	}
	if err := job.Validate(); err != nil {
		return nil, nil, refusal(err)
	}
	if current != nil && c.Old == nil && !same { // another job has taken the ID meanwhile
		return d.slotFor(d.freeID(c.ID)), &job, nil
	}
	return d.slotFor(c.ID), &job, nil
}

// wanted returns the job after all its steps, or nil. s may be nil.
func (s *slot) wanted() *cronfile.Job {
	switch {
	case s != nil && len(s.steps) > 0:
		return s.steps[len(s.steps)-1].job
	case s != nil && s.base != nil:
		return new(s.base.Job.unpack())
	}
	return nil
}

// spent reports whether the job is delivered, and no edit revives it.
func (s *slot) spent() bool { return len(s.steps) == 0 && s.base != nil && s.base.State == Spent }

// versions returns what the file may hold of the job, latest first.
func (s *slot) versions() []cronfile.Job {
	var all []cronfile.Job
	for _, step := range slices.Backward(s.steps) {
		if step.job != nil {
			all = append(all, *step.job)
		}
	}
	if s.base != nil {
		all = append(all, s.base.Job.unpack())
	}
	return all
}

// through returns what the first n steps make of the slot's record r, or nil if they remove it.
func (s *slot) through(n int, r *Record, zone *time.Location, now time.Time) *Record {
	if n > 0 && s.steps[n-1].job == nil {
		return nil
	}
	for _, step := range s.steps[:n] {
		switch {
		case step.job == nil:
		case r == nil:
			r = newRecord(s.id, *step.job, zone, step.at)
		default:
			r = r.revised(*step.job, zone, step.at, now)
		}
	}
	return r
}

// landed returns how many steps the file shows, when it holds this entry for the job, or none.
func (s *slot) landed(entry *cronfile.Entry) int {
	if len(s.steps) == 0 || entry != nil && entry.Broken {
		return 0
	}
	versions := s.versions()
	for i, step := range slices.Backward(s.steps) {
		// A hand edit may have changed the fields that no step touches.
		differs := func(version cronfile.Job) bool { return !merge(entry.Job, version, *step.job).Equal(entry.Job) }
		if entry == nil && step.job == nil || entry != nil && step.job != nil && !slices.ContainsFunc(versions, differs) {
			return i + 1
		}
	}
	return 0
}
