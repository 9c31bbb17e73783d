package parse

import (
	"io/fs"
	"path"
	"strings"
	"sync"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
	"tickler/bot/internal/parse/zone"
	"tickler/config/locales"
)

const sharedFolder = "shared"

// tongue is one language's grammar, and the rules of it that Go code starts from.
type tongue struct {
	code Code
	*grammar.Grammar

	// Rules that scan a message: at its start, at every word, beside a time or the
	// request, where a time is expected, and between two times.
	commands, phrase, beside, stray, joint grammar.Rule
	// Rules that tidy a title.
	opening, closing, chatter, preamble, pronoun, noun grammar.Rule
	// Rules that read an answer, a reply to a reminder, a reference, or a list of JSON fields.
	reply, filler, reactions, zoneMessage, pointer, little, field, fieldJoint grammar.Rule
	// Rules that are looked for after a command.
	another, oneRun grammar.Rule
	// copula is a verb after which a day may be the subject's: "the party is on Saturday".
	copula grammar.Rule
	// native is a word that shows the language without being in its rules.
	native grammar.Rule
}

func newTongue(code Code) *tongue {
	g := must(grammar.Compile(sources(sharedFolder), sources(string(code)), tests))
	t := &tongue{code: code, Grammar: g}
	for name, rule := range map[string]*grammar.Rule{
		"Command": &t.commands, "Phrase": &t.phrase, "Beside": &t.beside, "Stray": &t.stray, "Joint": &t.joint,
		"Opening": &t.opening, "Closing": &t.closing, "Chatter": &t.chatter, "Preamble": &t.preamble,
		"Pronoun": &t.pronoun, "Noun": &t.noun, "Answer": &t.reply, "Filler": &t.filler, "ZoneAnswer": &t.zoneMessage,
		"Reaction": &t.reactions, "Pointer": &t.pointer, "Little": &t.little, "Field": &t.field, "FieldJoint": &t.fieldJoint, "Native": &t.native,
		"Another": &t.another, "OneRun": &t.oneRun, "Copula": &t.copula,
	} {
		*rule, _ = g.Rule(name)
	}
	return t
}

// tongues compiles the grammars at first use. They are part of the program, so a
// fault in one is a bug, which every test of this package shows.
var tongues = sync.OnceValue(func() []*tongue {
	var all []*tongue
	for _, l := range locale.All() {
		all = append(all, newTongue(Code(l.Code)))
	}
	return all
})

func sources(folder string) (all []grammar.Source) {
	for _, name := range must(fs.Glob(locales.Files, path.Join(folder, "*.grammar"))) {
		all = append(all, grammar.Source{Name: name, Text: string(must(fs.ReadFile(locales.Files, name)))})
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
	"Owner":    one(func(t token.Token) bool { return t.Marks&token.Apostrophe != 0 && strings.HasSuffix(t.Key, "s") }),
	"Place":    {Takes: func(tokens []token.Token) int { _, length := zone.Find(tokens); return length }},
}

func one(ok func(token.Token) bool) grammar.Test {
	return grammar.Test{Single: true, Takes: func(tokens []token.Token) int {
		if len(tokens) > 0 && ok(tokens[0]) {
			return 1
		}
		return 0
	}}
}
