package cronfile

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"tickler/config/locales"
)

// New returns a file with an empty block and a short guide, which is in English
// if the language is not known.
func New(language string) []byte {
	guide, err := fs.ReadFile(locales.Files, language+"/CRON.md")
	if err != nil {
		guide, _ = fs.ReadFile(locales.Files, english+"/CRON.md")
	}
	return guide
}

// exampleLines matches the start of an example: a header and three keys.
var exampleLines = regexp.MustCompile(`^(?:.*\n){4}`)

// startsWithExample reports whether a text starts with an example of a guide, unchanged
// but for the spaces that an editor may move. That job is meant to be outside the block.
func startsWithExample(text string) bool {
	words := strings.Fields(exampleLines.FindString(text))
	return slices.ContainsFunc(languages().codes, func(code string) bool {
		guide := string(New(code))
		for at := nextJobHeader(guide, 0); at < len(guide); at = nextJobHeader(guide, nextLine(guide, at)) {
			if slices.Equal(words, strings.Fields(exampleLines.FindString(guide[at:]))) {
				return true
			}
		}
		return false
	})
}
