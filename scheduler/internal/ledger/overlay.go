package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"tickler/scheduler/internal/cronfile"
)

// overlay is a book with the waiting edits applied, in memory only.
type overlay struct {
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

// overlay applies the edits to the book, except for the changes that it already has.
func (b Book) overlay(edits []Edit) *overlay {
	o := &overlay{book: b, settings: b.Settings, byID: make(map[ID]*slot, len(b.Records)), copies: map[ID]int{}, refused: map[string]error{}}
	for _, r := range b.Records {
		o.slotFor(r.ID).base = r
		if r.State != Delivered {
			o.jobs++
		}
	}
	if len(edits) == 0 {
		return o
	}
	applied := map[AppliedChange]bool{}
	for _, m := range b.Applied {
		applied[AppliedChange{Edit: m.Edit, Index: m.Index}] = true
	}
	for _, e := range edits {
		if err := o.apply(e, applied); err != nil {
			o.refused[e.Key] = err
		}
	}
	return o
}

func (o *overlay) slotFor(id ID) *slot {
	if o.byID[id] == nil {
		o.byID[id] = &slot{id: id}
		o.slots = append(o.slots, o.byID[id])
	}
	return o.byID[id]
}

// freeID returns name, with a suffix if a job has that ID.
func (o *overlay) freeID(name ID) ID {
	id := name
	for o.byID[id] != nil {
		o.copies[name]++
		id = ID(fmt.Sprintf("%s#%d", name, o.copies[name]+1))
	}
	return id
}

// apply adds the steps of an edit: all of them, or none.
func (o *overlay) apply(e Edit, applied map[AppliedChange]bool) (err error) {
	jobs := o.jobs
	var touched []*slot
	for i, c := range e.Changes {
		if applied[AppliedChange{Edit: e.Key, Index: i}] {
			continue
		}
		c.Old = withoutHolidays(c.Old, o.settings.Holidays)
		c.New = withoutHolidays(withoutHolidays(c.New, o.settings.Holidays), e.Settings.Holidays)
		var s *slot
		var job *cronfile.Job
		if s, job, err = o.resolve(c); err != nil {
			break
		}
		if s != nil {
			o.jobs += count(job != nil) - count(s.wanted() != nil && !s.delivered())
			s.steps, touched = append(s.steps, step{job, e.Key, i, cmp.Or(c.At, e.At)}), append(touched, s)
		}
	}
	if err == nil && o.jobs > max(jobs, cronfile.MaxJobs) {
		err = ErrTooMany
	}
	if err != nil {
		o.jobs = jobs
		for _, s := range touched {
			s.steps = s.steps[:len(s.steps)-1]
		}
		return err
	}
	o.settings = e.Settings.Or(o.settings)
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
func (o *overlay) resolve(c Change) (*slot, *cronfile.Job, error) {
	if c.New == nil {
		return o.slotFor(c.ID), nil, nil
	}
	s, job := o.byID[c.ID], *c.New
	current := s.wanted()
	switch {
	case current != nil && c.Old != nil:
		job = merge(*current, *c.Old, job)
		if s.delivered() && job.Schedule.Equal(current.Schedule) {
			return nil, nil, ErrGone
		}
	case c.Old != nil && (c.Old.Schedule.Equal(job.Schedule) || !o.book.wasDelivered(*c.Old, time.Time{})):
		return nil, nil, ErrGone
	}
	same := current != nil && job.Equal(*current)
	if same && s.delivered() {
		return nil, nil, nil
	}
	if err := job.Validate(); err != nil {
		return nil, nil, refusal(err)
	}
	if current != nil && c.Old == nil && !same { // another job has taken the ID meanwhile
		return o.slotFor(o.freeID(c.ID)), &job, nil
	}
	return o.slotFor(c.ID), &job, nil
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

// delivered reports whether the job is delivered, and no edit revives it.
func (s *slot) delivered() bool {
	return len(s.steps) == 0 && s.base != nil && s.base.State == Delivered
}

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
func (s *slot) through(n int, r *Record, d defaults, now time.Time) *Record {
	if n > 0 && s.steps[n-1].job == nil {
		return nil
	}
	for _, step := range s.steps[:n] {
		switch {
		case step.job == nil:
		case r == nil:
			r = newRecord(s.id, *step.job, packAt(step.job), d, step.at)
		default:
			r = r.revised(*step.job, d, step.at, now)
		}
	}
	return r
}

// savedSteps returns how many steps the file shows, when it holds this entry for the job, or none.
func (s *slot) savedSteps(entry *cronfile.Entry) int {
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
