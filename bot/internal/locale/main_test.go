package locale_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"testing"
	"testing/fstest"

	"tickler/bot/internal/locale"
	"tickler/config/locales"
)

// folders are the real ones, and the made-up language of testdata/art.
var folders = fstest.MapFS{}

func TestMain(m *testing.M) {
	for _, source := range []fs.FS{locales.Files, os.DirFS("testdata")} {
		for _, name := range must(fs.Glob(source, "*/*")) {
			folders[name] = &fstest.MapFile{Data: must(fs.ReadFile(source, name))}
		}
	}
	folders["art/derived.json"] = &fstest.MapFile{Data: derivedSentences()}
	locales.Files = folders
	m.Run()
}

// derivedSentences are the English ones that art does not write out, each between ‹ and ›.
func derivedSentences() []byte {
	english, art := must(locale.Load(folders, locale.English)), must(locale.Load(folders, "art"))
	derived := map[string]map[string]string{}
	for id, m := range english.Catalogue().Sentences {
		derived[id] = formsOf(m)
		for form, text := range derived[id] {
			derived[id][form] = "‹" + text + "›"
		}
	}
	maps.DeleteFunc(derived, func(id string, _ map[string]string) bool { return art.Catalogue().Sentences[id] != nil })
	return must(json.Marshal(derived))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
