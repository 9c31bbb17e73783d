// Package locale loads the language folders of config/locales. A fault in one is a
// bug in the program, so it panics; the tests of this package name the fault.
package locale

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/unicode/norm"

	"tickler/config/locales"
)

// Code names a language, as its folder and CRON.md do.
type Code string

// English is used where a user's language is not known.
const English Code = "en"

// SharedFolder holds the grammar rules of every language.
const SharedFolder = "shared"

const settingsFile = "language.toml"

// Language is one folder.
type Language struct {
	Code Code
	Settings
	// Files is the folder itself.
	Files fs.FS
	// Catalogue loads the language's sentences at first use.
	Catalogue func() *Catalogue
}

// Settings are what shared code must know of a language.
type Settings struct {
	// Letters are those that show a word to be in this language and no other.
	Letters string `toml:"letters"`
	// Quotes are each an opening mark, and then the marks that can close it.
	Quotes []string `toml:"quotes"`
	// Elisions are the words that join the next with an apostrophe: French "l".
	Elisions []string `toml:"elisions"`
	// Endings may differ between a title's word and the one that names it: "plant", "plants".
	Endings []string `toml:"endings"`
	// Spellings say how a letter is typed on a keyboard that lacks it: "ue" for "ü".
	Spellings map[string]string `toml:"spellings"`
	// Compounds says that nouns are written as one word, so that the first or the last of them names a title.
	Compounds bool `toml:"compounds"`
	// Label is the word for "Reminder" that the scheduler strips, with its colon, from a prompt in CRON.md.
	Label string `toml:"label"`
	// Zones are the names that its speakers have for some time zones.
	Zones map[string]string `toml:"zones"`
	// Regions are its names for those whose holidays are known, by their codes. Replies use the first.
	Regions map[string][]string `toml:"regions"`
}

// All returns the languages, in the order of their codes.
var All = sync.OnceValue(func() (all []*Language) {
	for _, name := range must(fs.Glob(locales.Files, "*/"+settingsFile)) {
		all = append(all, must(Load(locales.Files, Code(path.Dir(name)))))
	}
	return all
})

// Get returns English for a code that has no folder.
func Get(code Code) *Language {
	if i := slices.IndexFunc(All(), func(l *Language) bool { return l.Code == code }); i >= 0 {
		return All()[i]
	}
	return Get(English)
}

// Match finds the language for a name such as "de" or "es_MX". It is empty if there is none.
func Match(name string) Code {
	base, _, _ := strings.Cut(name, "_")
	if code := Code(base); Get(code).Code == code {
		return code
	}
	return ""
}

// Load reads the settings of one folder among the files.
func Load(files fs.FS, code Code) (*Language, error) {
	folder, err := fs.Sub(files, string(code))
	if err != nil {
		return nil, err
	}
	text, err := fs.ReadFile(folder, settingsFile)
	l := &Language{Code: code, Files: folder}
	if err = errors.Join(err, toml.NewDecoder(strings.NewReader(string(text))).DisallowUnknownFields().Decode(&l.Settings)); err != nil {
		return nil, fmt.Errorf("%s/%s: %w", code, settingsFile, err)
	}
	l.Catalogue = sync.OnceValue(func() *Catalogue { return must(LoadCatalogue(l)) })
	return l, nil
}

// Shared is the SharedFolder.
func Shared() fs.FS { return must(fs.Sub(locales.Files, SharedFolder)) }

// Spells says that a text has a letter that only this language has.
func (l *Language) Spells(text string) bool {
	return l.Letters != "" && strings.ContainsAny(norm.NFC.String(strings.ToLower(text)), l.Letters)
}

// TasksGuide is the content of a new TODO.md.
func (l *Language) TasksGuide() []byte { return must(fs.ReadFile(l.Files, "TODO.md")) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
