package problem

import (
	"encoding/json"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestTheCodesAndArgumentsAreThoseOfTheCatalogue(t *testing.T) {
	// Anything in braces counts, so that a placeholder that fill cannot read fails too.
	placeholder := regexp.MustCompile(`{{\.?(.*?)}}`)
	inCatalogue := map[string][]string{}
	for code, sentence := range englishSentences() {
		inCatalogue[code] = nil
		for _, match := range placeholder.FindAllStringSubmatch(sentence, -1) {
			if !slices.Contains(inCatalogue[code], match[1]) {
				inCatalogue[code] = append(inCatalogue[code], match[1])
			}
		}
	}
	anyOrder := cmpopts.SortSlices(func(a, b string) bool { return a < b })
	if diff := cmp.Diff(declared, inCatalogue, anyOrder); diff != "" {
		t.Errorf("-Go +en/problems.json:\n%s", diff)
	}
}

func TestEnglish(t *testing.T) {
	saigon := time.FixedZone("", 7*3600)
	for text, want := range map[Text]string{
		InKey(Words("mode"), UnknownValue(Quote("x"), Or(Quote("a"), Quote("b"), Quote("c")))): `mode: "x" is not known; write "a", "b" or "c"`,

		UnknownValue(Quote("{{.Choices}}"), Or(Number(1))): `"{{.Choices}}" is not known; write 1`,
		Time(time.Date(2027, 3, 1, 9, 30, 0, 0, saigon)):   "Mon 1 Mar 2027 09:30",
	} {
		if got := text.Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSplitIgnoresASemicolonInAnArgument(t *testing.T) {
	cause, fix := Split(CronMonth(Quote("a; b")))
	if cause != `"a; b" is not a valid month` || fix != "write 1 to 12, or jan to dec" {
		t.Errorf("got %q and %q", cause, fix)
	}
}

func TestTheStoredForm(t *testing.T) {
	const stored = `{"code":"ProblemCronHour","args":{"Value":{"words":"\"25\""}}}`
	text := CronHour(Quote("25"))
	if got, err := json.Marshal(text); err != nil || string(got) != stored {
		t.Errorf("stored as %s, error %v", got, err)
	}
	var loaded Text
	if err := json.Unmarshal([]byte(stored), &loaded); err != nil || loaded != text {
		t.Errorf("loaded as %s, error %v", string(loaded), err)
	}
}
