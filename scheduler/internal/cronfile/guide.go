package cronfile

import (
	"io/fs"

	"tickler/config/locales"
)

// New returns a file with an empty block and a short guide, which is in English
// if the language is not known.
func New(language string) []byte {
	guide, err := fs.ReadFile(locales.Files, language+"/CRON.md")
	if err != nil {
		guide, _ = fs.ReadFile(locales.Files, "en/CRON.md")
	}
	return guide
}
