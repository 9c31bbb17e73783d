package cronfile

import (
	"bytes"
	"slices"
	"testing"
)

// FuzzFile holds that no file makes reading or splicing panic, that no entry is
// broken without a problem, and that chat can add to and cancel from any usable file.
func FuzzFile(f *testing.F) {
	for _, save := range savedForms {
		f.Add([]byte(save(block(entry("a") + "once = true\nstart = \"2027-01-01\"\n"))))
	}
	for _, keys := range []string{
		"before = ['1w', '1d at 20:00', '0']\nmove = '2027-03-04 9:00 -> 16:00'",
		"calendar = 'working'\nholidays = 'DE-BY'\nshift = 'next'\nskip = ['holidays', 'aug', '2027-03-01..2027-03-09']",
		"weeks = [1, '14-16']\ncycle = '21d on, 7d off'\nturns = ['a', 'b']\nturn_length = '2d'\nrota = true",
		"after_done = '3d'\ndone = 2027-03-01\ntell = ['@jo']\ntell_after = '1h'\ndone_by = 'each'\ntarget = 'talk:r1, email'",
	} {
		f.Add([]byte(block(entry("a") + keys + "\n")))
	}
	f.Add([]byte(block(revisionLabel + revisionValue(owner, 7) + "\nrefuse = ['jo']\nclock = 12\n[[jobs]]\nname = 'a'\nat = '2027-03-02 9:00'\nmode = 'agenda'\n")))
	f.Add([]byte(fullFile))
	f.Add([]byte(block("jobs = [{name = 'a', cron = '@daily', prompt = ‘x’}, {}]\n[[job]]\nx = [\n[a]\ny = '''\n")))
	f.Add([]byte(block(entry("a") + "name = 'b'\nprompt = \"\"\"\n" + entry("c") + "[jobs.x]\n" + entry("d") + "note = \"\"\"\n[[jobs]]\n\"\"\"\n")))
	f.Fuzz(func(t *testing.T, content []byte) {
		file, job := Parse(content, owner), daily("reminder-new", "Stretch")
		if slices.ContainsFunc(file.Entries, func(e Entry) bool { return e.Broken }) && len(file.Problems) == 0 {
			t.Fatal("a broken entry has no problem")
		}
		_, _ = Replace(content, owner, map[int]Job{0: job})
		for i, e := range file.Entries {
			if _, err := Remove(content, i); err != nil && !e.Broken {
				t.Fatal(i, err)
			}
		}
		_, _ = Set(content, Settings{Zone: "UTC"})
		_, _ = SetRevision(content, owner, 8)
		if !file.Usable {
			return
		}
		added, err := Add(content, owner, job)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := Remove(added, len(file.Entries)); err != nil || !bytes.Equal(again, content) {
			t.Fatalf("got %q, %v", again, err)
		}
	})
}
