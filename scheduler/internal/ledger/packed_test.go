package ledger

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"tickler/scheduler/internal/cronfile"
	"tickler/scheduler/rule"
)

var dentist = cronfile.Job{
	Name: "reminder-1", Schedule: rule.Schedule{Cron: []string{"0 15 2 3 *"}, Once: true, Year: 2027}, Text: "Dentist", Talk: true,
}

const dentistJSON = `{"name":"reminder-1","schedule":{"cron":["0 15 2 3 *"],"once":true,"year":2027},"text":"Dentist","talk":true}`

func TestNoAbbreviationIsStored(t *testing.T) {
	packed := pack(dentist)
	if len(packed) > len(dentistJSON)/2 || packed.JSON() != dentistJSON {
		t.Errorf("got %q, which is stored as %s", packed, packed.JSON())
	}
	stored, err := json.Marshal(AppliedChange{Old: packed})
	var plain struct{ Old string }
	var loaded AppliedChange
	if err != nil || json.Unmarshal(stored, &plain) != nil || json.Unmarshal(stored, &loaded) != nil || plain.Old != dentistJSON || loaded.Old != packed {
		t.Errorf("a head holds %s, which loads as %q: %v", stored, loaded.Old, err)
	}
	hashed := `{"name":"reminder-1","schedule":{"cron":["0 15 2 3 *"],"once":true,"year":2027},"text":""}Dentist`
	if got, want := tombstoneKey(dentist), digest([]byte(hashed)); got != want {
		t.Errorf("the key of a tombstone is %s, but databases have %s", got, want)
	}
}

func TestNoTextIsTakenForAnAbbreviation(t *testing.T) {
	pieces := []string{`"`, `\`, "},", ",", "{"}
	for _, long := range abbreviated {
		pieces = append(pieces, long, long[1:], long[2:])
	}
	for r := range rune(utf8.RuneSelf) {
		pieces = append(pieces, string(r))
	}
	for _, first := range pieces {
		for _, second := range pieces[:8] {
			job := dentist
			job.Text, job.Addressees = first+second, []string{first, second + first}
			packed, plain := pack(job), Packed(must(json.Marshal(job.Addressees)))
			if !packed.unpack().Equal(job) || !packed.contains(plain[1:]) {
				t.Fatalf("%+v was packed as %q", job, packed)
			}
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
