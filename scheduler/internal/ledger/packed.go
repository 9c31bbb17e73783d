package ledger

import (
	"encoding/json"
	"strings"

	"tickler/scheduler/internal/cronfile"
)

// Packed is a job as JSON, with one byte for each of its usual keys. That takes a seventh of
// the memory, loads without decoding, and compares with ==. The empty string is no job.
//
// It is stored as plain JSON, so the abbreviations may change.
type Packed string

// abbreviated leaves every string value whole, with its quotes, so that it can be searched for.
// There is room for 18.
var abbreviated = []string{
	`{"name":`, `,"schedule":{"cron":[`, `,"schedule":{`, `},"text":`, `,"talk":true`, `,"room":`, `,"addressees":[`,
	`,"once":true`, `,"year":`, `,"second":`, `,"zone":`, `,"start":`, `,"until":`, `,"warnings":[`, `,"holidays":`,
	`,"after_done":`, `,"turns":[`, `,"turn_lengths":[`,
}

// The abbreviations are control characters that JSON cannot hold, not even as white space.
const firstAbbreviation = '\r' + 1

var shortener, expander = func() (*strings.Replacer, *strings.Replacer) {
	var shorten, expand []string
	for i, long := range abbreviated {
		short := string(firstAbbreviation + rune(i))
		shorten, expand = append(shorten, long, short), append(expand, short, long)
	}
	return strings.NewReplacer(shorten...), strings.NewReplacer(expand...)
}()

// PackJSON packs a job as it is stored.
func PackJSON(text string) Packed { return Packed(shortener.Replace(text)) }

// JSON returns the job as it is stored.
func (p Packed) JSON() string { return expander.Replace(string(p)) }

// MarshalText writes what JSON returns.
func (p Packed) MarshalText() ([]byte, error) { return []byte(p.JSON()), nil }

// UnmarshalText reads what PackJSON does.
func (p *Packed) UnmarshalText(text []byte) error {
	*p = PackJSON(string(text))
	return nil
}

func pack(job cronfile.Job) Packed { return packAt(&job) }

// packAt is pack without a copy of the job on the heap.
func packAt(job *cronfile.Job) Packed {
	text, _ := json.Marshal(job) // a Job holds nothing that JSON cannot
	return PackJSON(string(text))
}

func (p Packed) unpack() (job cronfile.Job) {
	_ = json.Unmarshal([]byte(p.JSON()), &job) // a damaged job has no schedule, and waits for the next read
	return job
}

// job returns nil for no job.
func (p Packed) job() *cronfile.Job {
	if p == "" {
		return nil
	}
	return new(p.unpack())
}

// contains searches the job for a piece of JSON, which is far quicker than to unpack it.
func (p Packed) contains(piece Packed) bool { return strings.Contains(string(p), string(piece)) }

// Share returns the same ID, in the job's own bytes if it has them, as it does in its name.
// That saves a tenth of a record's memory.
func (p Packed) Share(id ID) ID {
	if at := strings.Index(string(p), string(id)); at >= 0 {
		return ID(p[at : at+len(id)])
	}
	return id
}
