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
			packed, book := pack(job), NewBook("linh")
			book.Records = []*Record{{Job: packed}}
			if !packed.unpack().Equal(job) || len(Mentioning([]string{first})(book)) != 1 {
				t.Fatalf("%+v was packed as %q", job, packed)
			}
		}
	}
}

// Each job that has a start would otherwise be unpacked at every start of the bot.
func TestKeysAreFoundWithoutUnpacking(t *testing.T) {
	day := rule.Span{Count: 1, Unit: rule.Days}
	daily := rule.Schedule{Cron: []string{"@daily"}}
	for _, job := range []cronfile.Job{
		{Schedule: rule.Schedule{Every: day}},
		{Schedule: rule.Schedule{Cron: daily.Cron, Cycle: rule.Cycle{On: day, Off: day}}},
		{Schedule: daily, Turns: []string{"a"}},
		{Schedule: daily, Rota: true, Text: `,"start":`},
	} {
		if r := (&Record{Job: pack(job)}); !r.needsStart() {
			t.Errorf("%+v needs a start", job)
		}
		if job.Schedule.Start.Date = (rule.Date{Year: 2027, Month: 3, Day: 1}); !pack(job).contains(startKey) {
			t.Errorf("the start of %+v is not found", job)
		}
	}
}
