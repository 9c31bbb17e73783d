package language

import (
	"embed"
	"io/fs"
	"path"
	"sync"

	"tickler/bot/internal/language/grammar"
	"tickler/bot/internal/language/token"
	"tickler/bot/internal/language/zone"
)

// grammars has a folder for each language, named by its Code, and one that they share.
//
//go:embed grammars
var grammars embed.FS

const sharedFolder = "shared"

// tongue is one language's grammar, and the rules of it that Go code starts from.
type tongue struct {
	code Code
	*grammar.Grammar

	commands, phrase, beside, stray, joint, reply, filler                   grammar.Rule
	opening, closing, pronoun, pointer                                      grammar.Rule
	noun, native, chatter, preamble, field, fieldJoint, little, zoneMessage grammar.Rule
}

// tongues compiles the grammars at first use. They are part of the program, so a
// fault in one is a bug, which every test of this package shows.
var tongues = sync.OnceValue(func() []*tongue {
	var all []*tongue
	for _, folder := range must(grammars.ReadDir("grammars")) {
		if folder.Name() == sharedFolder {
			continue
		}
		g := must(grammar.Compile(append(sources(sharedFolder), sources(folder.Name())...), tests))
		all = append(all, &tongue{
			code: Code(folder.Name()), Grammar: g,
			commands: g.Rule("Command"), phrase: g.Rule("Phrase"), beside: g.Rule("Beside"), stray: g.Rule("Stray"), joint: g.Rule("Joint"), reply: g.Rule("Answer"), filler: g.Rule("Filler"),
			opening: g.Rule("Opening"), closing: g.Rule("Closing"), pronoun: g.Rule("Pronoun"), pointer: g.Rule("Pointer"),
			noun: g.Rule("Noun"), native: g.Rule("Native"), chatter: g.Rule("Chatter"), preamble: g.Rule("Preamble"), field: g.Rule("Field"), fieldJoint: g.Rule("FieldJoint"), little: g.Rule("Little"), zoneMessage: g.Rule("ZoneAnswer"),
		})
	}
	return all
})

func sources(folder string) (all []grammar.Source) {
	for _, name := range must(fs.Glob(grammars, path.Join("grammars", folder, "*.grammar"))) {
		all = append(all, grammar.Source{Name: name, Text: string(must(grammars.ReadFile(name)))})
	}
	return all
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tests are the rules that no list of words could be.
var tests = map[string]grammar.Test{
	"Any":      one(func(token.Token) bool { return true }),
	"Word":     one(func(t token.Token) bool { return t.Kind == token.Word }),
	"Sign":     one(func(t token.Token) bool { return t.Kind == token.Sign }),
	"Mention":  one(func(t token.Token) bool { return t.Kind == token.Mention }),
	"Quote":    one(func(t token.Token) bool { return t.Kind == token.Quote }),
	"Accented": one(func(t token.Token) bool { return t.Marks.Accented() }),
	"Capital":  one(func(t token.Token) bool { return t.Capital }),
	"Place":    func(tokens []token.Token) int { _, length := zone.Find(tokens); return length },
}

func one(ok func(token.Token) bool) grammar.Test {
	return func(tokens []token.Token) int {
		if len(tokens) > 0 && ok(tokens[0]) {
			return 1
		}
		return 0
	}
}
