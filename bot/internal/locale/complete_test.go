package locale_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf8"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/unicode/norm"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/config/locales"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

func TestEveryLanguageIsComplete(t *testing.T) {
	folders, err := fs.ReadDir(locales.Files, ".")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		if _, err := fs.Stat(locales.Files, folder.Name()+"/language.toml"); err != nil { // not loaded
			continue
		}
		if err := check(locales.Files, locale.Code(folder.Name())); err != nil {
			t.Errorf("%s is not complete:\n%v", folder.Name(), err)
		}
	}
}

// check names all that a language's folder lacks, or has too much of.
func check(files fs.FS, code locale.Code) error {
	l, err := locale.Load(files, code)
	if err != nil {
		return err
	}
	return errors.Join(checkSettings(l), parse.CheckGrammar(l), checkCatalogue(l), checkGuides(l))
}

// faults collects what a check finds.
type faults []error

func (f *faults) addf(format string, args ...any) { *f = append(*f, fmt.Errorf(format, args...)) }

func checkSettings(l *locale.Language) error {
	var found faults
	if l.Label == "" {
		found.addf("language.toml has no label")
	}
	if l.Letters != norm.NFC.String(strings.ToLower(l.Letters)) {
		found.addf("language.toml: the letters must be in lower case, each as one character")
	}
	for _, other := range locale.All() {
		if other.Code != l.Code && other.Spells(l.Letters) {
			found.addf("language.toml: %s has some of the same letters", other.Code)
		}
	}
	for _, marks := range l.Quotes {
		if utf8.RuneCountInString(marks) < 2 {
			found.addf("language.toml: the quotes %q have no closing mark", marks)
		}
	}
	for _, region := range rule.Regions() {
		if l.Code == locale.English && len(l.Regions[string(region)]) == 0 { // the others fall back on it
			found.addf("language.toml: the region %s has no name", region)
		}
	}
	for code := range l.Regions {
		if !slices.Contains(rule.Regions(), rule.Region(code)) {
			found.addf("language.toml: no region has the code %s", code)
		}
	}
	for name := range l.Zones {
		if _, err := rule.LoadZone(name); err != nil {
			found.addf("language.toml: %w", err)
		}
	}
	return errors.Join(found...)
}

func checkGuides(l *locale.Language) error {
	var found faults
	if guide, err := fs.ReadFile(l.Files, "CRON.md"); err != nil {
		found.addf("no guide: %w", err)
	} else if file := scheduler.Check(guide, time.Now(), time.UTC); len(file.Problems) > 0 {
		found.addf("CRON.md: %s", file.Problems[0].Message)
	}
	if guide, err := fs.ReadFile(l.Files, "TODO.md"); err != nil {
		found.addf("no guide: %w", err)
	} else if all, err := tasks.Parse(guide); err != nil || len(all) > 0 {
		found.addf("TODO.md must be readable, and have no task")
	}
	return errors.Join(found...)
}

func checkCatalogue(l *locale.Language) error {
	catalogue, err := locale.LoadCatalogue(l)
	if err != nil {
		return err
	}
	wanted, err := wantedSentences()
	if err != nil {
		return err
	}
	var found faults
	for _, id := range slices.Sorted(maps.Keys(wanted)) {
		if m := catalogue.Sentences[id]; m == nil {
			found.addf("the sentence %s is missing", id)
		} else if err := checkPlaceholders(m, wanted[id]); err != nil {
			found = append(found, err)
		} else {
			found = append(found, checkForms(catalogue, id, wanted[id]))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(catalogue.Sentences)) {
		if _, ok := wanted[id]; !ok {
			found.addf("nothing asks for the sentence %s", id)
		}
	}
	return errors.Join(found...)
}

// wantedSentences has the placeholders of each sentence that the program can say.
// A test of the scheduler holds the English problems to those that it can report.
func wantedSentences() (map[string][]string, error) {
	var problems map[string]string
	content, err := fs.ReadFile(locale.Get(locale.English).Files, "problems.json")
	if err = errors.Join(err, json.Unmarshal(content, &problems)); err != nil {
		return nil, err
	}
	wanted := map[string][]string{}
	for id, text := range problems {
		wanted[id] = placeholdersOf(text)
	}
	for _, s := range wording.Sentences() {
		wanted[s.ID] = s.Placeholders
	}
	return wanted, nil
}

var placeholder = regexp.MustCompile(`{{\s*\.?(.*?)\s*}}`)

func placeholdersOf(text string) (names []string) {
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

func formsOf(m *i18n.Message) map[string]string {
	forms := map[string]string{"zero": m.Zero, "one": m.One, "two": m.Two, "few": m.Few, "many": m.Many, "other": m.Other}
	maps.DeleteFunc(forms, func(_, text string) bool { return text == "" })
	return forms
}

func checkPlaceholders(m *i18n.Message, wanted []string) error {
	var found faults
	for form, text := range formsOf(m) {
		used := placeholdersOf(text)
		for _, name := range wanted {
			spelledOut := name == locale.Count && form != "other" // "a minute"
			if !slices.Contains(used, name) && !spelledOut {
				found.addf("the sentence %s (%s) lacks the placeholder %s", m.ID, form, name)
			}
		}
		for _, name := range used {
			if !slices.Contains(wanted, name) {
				found.addf("the sentence %s (%s) has the unknown placeholder %s", m.ID, form, name)
			}
		}
	}
	return errors.Join(found...)
}

// checkForms fills a sentence in. The library keeps its plural rules to itself, so
// the counts are enough to reach each form that any language has for whole numbers.
func checkForms(catalogue *locale.Catalogue, id string, placeholders []string) error {
	counts := []int{0}
	if slices.Contains(placeholders, locale.Count) {
		counts = []int{0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 20, 21, 100, 1_000_000}
	}
	for _, count := range counts {
		values := map[string]string{}
		for _, name := range placeholders {
			values[name] = strconv.Itoa(count)
		}
		if _, err := catalogue.Sentence(id, values); err != nil {
			return fmt.Errorf("the sentence %s: %w", id, err)
		}
	}
	return nil
}

func TestTheCheckNamesWhatIsTakenOut(t *testing.T) {
	// An empty old text stands for the whole file.
	for _, c := range []struct{ file, old, new, want string }{
		{"all.grammar", "Copula = estas", "", "no rule is named Copula"},
		{"all.grammar", "Now = nun", "", "no rule is named Now"},
		{"all.grammar", "Yes = jes", "Yes = (jes", "art/all.grammar:"},
		{"written.json", `"Reminder": "Memoraĵo: {{.Text}}",`, "", "the sentence Reminder is missing"},
		{"written.json", `"ProblemCronHour"`, `"ProblemHour"`, "the sentence ProblemCronHour is missing"},
		{"written.json", `"ProblemCronHour"`, `"ProblemHour"`, "nothing asks for the sentence ProblemHour"},
		{"written.json", `"AskZone"`, `"Hello"`, "has the sentence Hello too"},
		{"written.json", ": {{.Title}}", "", "WillRemind (other) lacks the placeholder Title"},
		{"written.json", "{{.Value}} ne", "Tio ne", "ProblemCronHour (other) lacks the placeholder Value"},
		{"written.json", "{{.Count}} forigitaj", "Ĉiuj forigitaj", "CancelledAll (other) lacks the placeholder Count"},
		{"written.json", "{{.Count}} forigita.", "{{.Kiom}} forigita.", "CancelledAll (one) has the unknown placeholder Kiom"},
		{"written.json", "{{.Title}}", "{{.Title}} {{", "the sentence WillRemind: "},
		{"written.json", `"one": "{{.Count}} forigita.",`, "", `"CancelledAll" has no plural form "one"`},
		{"CRON.md", "", "", "CRON.md"},
		{"CRON.md", "```toml", "", "CRON.md: "},
		{"TODO.md", "", "", "TODO.md"},
		{"TODO.md", "# Taskoj", "- [ ] Ekzemplo", "TODO.md must"},
		{"language.toml", "", "", "language.toml"},
		{"language.toml", "label =", "# label =", "no label"},
		{"language.toml", "endings", "suffixes", "language.toml"},
		{"language.toml", "ĉ", "Ĉ", "lower case"},
		{"language.toml", "ĉ", "đ", "vi has some of the same letters"},
		{"language.toml", "«»", "«", "no closing mark"},
		{"language.toml", "Europe/Lisbon", "Europe/Atlantis", "Europe/Atlantis"},
	} {
		files, name := maps.Clone(folders), "art/"+c.file
		if c.old == "" {
			delete(files, name)
		} else {
			files[name] = &fstest.MapFile{Data: []byte(strings.Replace(string(files[name].Data), c.old, c.new, 1))}
		}
		if err := check(files, "art"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q for %q: got %v, want %s", c.file, c.new, c.old, err, c.want)
		}
	}
}
