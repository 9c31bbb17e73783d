package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"tickler/scheduler/internal/cronfile"
)

// The hashes of versions that have no content.
const (
	missingHash  = "missing"
	tooLargeHash = "too large"
)

// Version is a file as it was read once.
type Version struct {
	cronfile.File
	Hash    string
	content []byte
	jobs    []Packed // by entry
	merged  bool     // all but Hash is what Book.Merge made of the file
}

// Hash tells versions of a file apart without parsing them.
func Hash(content []byte, exists bool) string {
	if !exists {
		return missingHash
	}
	return digest(content)
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:12])
}

// Parse reads a version of an owner's file.
func Parse(owner Owner, content []byte, exists bool) Version {
	v := Version{File: cronfile.Parse(content, string(owner)), Hash: Hash(content, exists), content: content}
	v.jobs = make([]Packed, len(v.Entries))
	for i := range v.Entries {
		v.jobs[i] = packAt(&v.Entries[i].Job)
	}
	return v
}

// TooLarge stands for a version that is past the limit, and so was not read.
func TooLarge() Version {
	return Version{File: cronfile.Parse(make([]byte, cronfile.MaxBytes+1), ""), Hash: tooLargeHash}
}

// hasNameless reports whether an entry is so broken that it might be any job.
func (v Version) hasNameless() bool {
	return slices.ContainsFunc(v.Entries, func(e cronfile.Entry) bool { return e.Broken && e.Job.Name == "" })
}

// NeedsGuess reports whether the version brings a job whose zone must be guessed.
func (b Book) NeedsGuess(v Version) bool {
	if !v.Usable || v.Settings.Zone != "" || v.ZoneBroken {
		return false
	}
	known := map[Packed]bool{}
	if b.Guess != "" && b.Settings.Zone == "" {
		for _, r := range b.Records {
			known[r.Job] = true
		}
	}
	for i, e := range v.Entries {
		if !e.Broken && e.Job.Schedule.Zone == "" && !known[v.jobs[i]] {
			return true
		}
	}
	return false
}
