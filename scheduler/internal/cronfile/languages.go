package cronfile

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"tickler/config/locales"
)

const english = "en"

// languageSet is what the format takes from the folders of config/locales.
type languageSet struct {
	codes []string // the values of the key `language`
	// label goes before the text of each prompt that the bot writes. It is the
	// English one, which Istota and every release can read.
	label string
	// anyLabel matches the label of any language at the start of a text.
	anyLabel *regexp.Regexp
}

// languages reads the folders at first use, so that a program can replace them before.
var languages = sync.OnceValue(func() languageSet {
	set, err := readLanguages(locales.Files)
	if err != nil {
		panic(err) // the folders are part of the program
	}
	return set
})

func readLanguages(folders fs.FS) (set languageSet, err error) {
	names, _ := fs.Glob(folders, "*/language.toml") // only a bad pattern fails
	var labels []string
	for _, name := range names {
		var settings struct{ Label string }
		content, err := fs.ReadFile(folders, name)
		if err = errors.Join(err, toml.Unmarshal(content, &settings)); err != nil {
			return set, fmt.Errorf("%s: %w", name, err)
		}
		code := path.Dir(name)
		set.codes = append(set.codes, code)
		if settings.Label != "" {
			labels = append(labels, regexp.QuoteMeta(settings.Label))
		}
		if code == english {
			set.label = settings.Label + ":"
		}
	}
	set.anyLabel, err = regexp.Compile(fmt.Sprintf(`^(?:[⏰🔔] *)?(?i:\*\*(?:%[1]s)(?::\*\*|\*\*:)|(?:%[1]s) ?:)`, strings.Join(labels, "|")))
	return set, err
}

func parseLanguage(text string) (string, error) { return oneOf(languages().codes...)(text) }
