package cronfile

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestALanguageIsAFolder(t *testing.T) {
	set, err := readLanguages(fstest.MapFS{
		"en/language.toml":      {Data: []byte(`label = "Reminder"`)},
		"eo/language.toml":      {Data: []byte(`label = "Memorigo (!)"`)},
		"la/language.toml":      {Data: []byte(`letters = ""`)},
		"shared/digits.grammar": {},
	})
	if err != nil {
		t.Fatal(err)
	}
	released := languages
	t.Cleanup(func() { languages = released })
	languages = func() languageSet { return set }

	if f := parse(block("language = 'EO'\n")); f.Settings.Language != "eo" || len(f.Problems) > 0 {
		t.Errorf("got %+v, want the language eo", f)
	}
	wantProblem(t, parse(block("language = 'shared'\n")), 2, `write "en", "eo" or "la"`, true)
	for prompt, want := range map[string]string{"memorigo (!): trinku": "trinku", "Reminder: drink": "drink", ":) smile": ":) smile"} {
		if job := onlyJob(t, strings.Replace(entry("reminder-a"), "Stretch", prompt, 1)); job.Text != want {
			t.Errorf("%q: got %q, want %q", prompt, job.Text, want)
		}
	}
}
