package ledger

import (
	"encoding/json"
	"slices"
)

// Mentioning returns a function that finds a book's saved jobs with one of some addressees. It
// unpacks only those that may have one.
func Mentioning(addressees []string) func(Book) []Entry {
	var packed []Packed
	for _, id := range addressees {
		quoted, _ := json.Marshal(id) // a string
		packed = append(packed, Packed(quoted))
	}
	return func(b Book) (entries []Entry) {
		for _, r := range b.Records {
			if r.State == Delivered || !slices.ContainsFunc(packed, r.Job.contains) {
				continue
			}
			if e := r.entry(b.defaults()); slices.ContainsFunc(e.Job.Addressees, func(id string) bool { return slices.Contains(addressees, id) }) {
				entries = append(entries, e)
			}
		}
		return entries
	}
}
