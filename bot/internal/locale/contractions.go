package locale

import (
	"bytes"
	"errors"
	"io/fs"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// contractionsFile is optional.
const contractionsFile = "contractions.toml"

// These mark a placeholder's value, so that only a sentence's own words change, and
// never a user's. Unicode keeps these code points for such uses.
const valueStart, valueEnd = "\uFDD0", "\uFDD1"

// unmark also lets the full stop of an abbreviation end the sentence: "a las 3:00 p. m."
var unmark = strings.NewReplacer("."+valueEnd+".", ".", valueStart, "", valueEnd, "")

// A contraction changes the words before a placeholder to suit its value: "de mai", "d'avril".
type contraction struct {
	pattern *regexp.Regexp
	becomes string
}

type contractions []contraction

func loadContractions(folder fs.FS) (all contractions, err error) {
	var file struct {
		Contraction []struct{ Words, Before, Becomes string }
	}
	text, err := fs.ReadFile(folder, contractionsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err = errors.Join(err, toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file)); err != nil {
		return nil, err
	}
	for _, c := range file.Contraction {
		pattern, err := regexp.Compile(`(?P<lead>^|\PL)` + regexp.QuoteMeta(c.Words) + `(?P<value>` + valueStart + `(?i:` + c.Before + `))`)
		if err != nil {
			return nil, err
		}
		all = append(all, contraction{pattern, "${lead}" + c.Becomes + "${value}"})
	}
	return all, nil
}

// mark prepares values for apply.
func (all contractions) mark(values map[string]string) map[string]string {
	if len(all) == 0 {
		return values
	}
	marked := make(map[string]string, len(values))
	for name, value := range values {
		marked[name] = valueStart + value + valueEnd
	}
	return marked
}

func (all contractions) apply(sentence string) string {
	if len(all) == 0 || !strings.Contains(sentence, valueStart) {
		return sentence
	}
	for _, c := range all {
		sentence = c.pattern.ReplaceAllString(sentence, c.becomes)
	}
	return unmark.Replace(sentence)
}
