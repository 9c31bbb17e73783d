package ledger

import (
	"slices"
	"time"
)

// StartOver returns what an old copy of a book is still good for. Its jobs are
// taken from the file again, as by a new database, but series owe their runs since a time.
func (b Book) StartOver(owedSince time.Time) Book {
	head := &Head{
		Settings: b.Settings, Guess: b.Guess, ReportedProblems: b.ReportedProblems,
		Tombstones: slices.Clone(b.Tombstones), OwedSince: owedSince,
	}
	for _, r := range b.Records {
		if r.State == Delivered {
			head.Tombstones = append(head.Tombstones, Trace{tombstoneKey(r.Job.unpack()), owedSince.Unix()})
		}
	}
	return Book{Owner: b.Owner, Head: head}
}
