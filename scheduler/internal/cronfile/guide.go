package cronfile

import _ "embed" // the guides

var (
	//go:embed guide/en.md
	englishGuide string
	//go:embed guide/vi.md
	vietnameseGuide string
)

// New returns a file with an empty block and a short guide, which is in English
// unless language is "vi".
func New(language string) []byte {
	if language == "vi" {
		return []byte(vietnameseGuide)
	}
	return []byte(englishGuide)
}
