package locale

import (
	"fmt"
	"io/fs"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/nicksnyder/go-i18n/v2/i18n/template"
	"golang.org/x/text/language"
)

// Count is the placeholder whose number picks a sentence's plural form.
const Count = "Count"

// Catalogue is the sentences of all the .json files in a language's folder.
type Catalogue struct {
	// Sentences are keyed by their ids.
	Sentences    map[string]*i18n.Message
	localizer    *i18n.Localizer
	contractions contractions
}

// strict makes a placeholder that is given no value an error.
var strict = &template.TextParser{Option: "missingkey=error"}

// LoadCatalogue reads files in go-i18n's JSON format.
func LoadCatalogue(l *Language) (*Catalogue, error) {
	tag, err := language.Parse(string(l.Code))
	if err != nil {
		return nil, fmt.Errorf("the folder %s is not named by a language code: %w", l.Code, err)
	}
	bundle := i18n.NewBundle(tag)
	c := &Catalogue{Sentences: map[string]*i18n.Message{}}
	for _, name := range must(fs.Glob(l.Files, "*.json")) {
		// The library takes the language from the file's name.
		file, err := bundle.ParseMessageFileBytes(must(fs.ReadFile(l.Files, name)), string(l.Code)+".json")
		if err != nil {
			return nil, fmt.Errorf("%s/%s: %w", l.Code, name, err)
		}
		for _, m := range file.Messages {
			if c.Sentences[m.ID] != nil {
				return nil, fmt.Errorf("%s/%s: another file has the sentence %s too", l.Code, name, m.ID)
			}
			c.Sentences[m.ID] = m
		}
	}
	c.localizer = i18n.NewLocalizer(bundle)
	if c.contractions, err = loadContractions(l.Files); err != nil {
		return nil, fmt.Errorf("%s/%s: %w", l.Code, contractionsFile, err)
	}
	return c, nil
}

// Sentence fills in a sentence's placeholders.
func (c *Catalogue) Sentence(id string, values map[string]string) (string, error) {
	request := &i18n.LocalizeConfig{MessageID: id, TemplateData: c.contractions.mark(values), TemplateParser: strict}
	if count, ok := values[Count]; ok {
		request.PluralCount = count
	}
	text, err := c.localizer.Localize(request)
	return c.contractions.apply(text), err
}
