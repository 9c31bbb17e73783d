package problem

import (
	"encoding/json"
	"errors"
	"io/fs"
	"strings"
	"sync"
	"time"

	"tickler/config/locales"
)

// englishSentences are keyed by code. Rewording one makes the ledger report that
// problem once more to everyone who has it.
var englishSentences = sync.OnceValue(func() (sentences map[string]string) {
	content, err := fs.ReadFile(locales.Files, "en/problems.json")
	if err = errors.Join(err, json.Unmarshal(content, &sentences)); err != nil {
		panic(err) // the file is part of the program
	}
	return sentences
})

var english = Language{
	Sentence: func(code string, args map[string]string) (string, error) {
		return fill(englishSentences()[code], args), nil
	},
	Time: func(t time.Time) string { return t.Format("Mon 2 Jan 2006 15:04") },
}

func fill(sentence string, args map[string]string) string {
	var pairs []string
	for name, value := range args {
		pairs = append(pairs, "{{."+name+"}}", value)
	}
	return strings.NewReplacer(pairs...).Replace(sentence)
}

func (t Text) Error() string {
	message, _ := english.Render(t)
	return message
}

// Split cuts the English sentence at its first semicolon. One inside an argument
// does not count.
func Split(t Text) (cause, fix string) {
	n, args, _ := english.decode(t)
	cause, fix, _ = strings.Cut(englishSentences()[n.Code], "; ")
	return fill(cause, args), fill(fix, args)
}
