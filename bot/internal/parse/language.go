package parse

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
	"tickler/bot/internal/parse/zone"
)

// language is a language with its grammar compiled.
type language struct {
	*locale.Language
	grammar *grammar.Grammar
	rules   rules
}

// rules are those of a grammar that Go code starts from.
type rules struct {
	// These scan a message: at its start, at every word, beside a time or the
	// request, where a time is expected, and between two times.
	command, phrase, beside, stray, joint grammar.Rule
	// These tidy a title.
	opening, closing, chatter, preamble, pronoun, noun grammar.Rule
	// These read an answer, a reply to a reminder, a reference, or a list of JSON fields.
	answer, filler, reaction, zoneAnswer, pointer, little, field, fieldJoint grammar.Rule
	// regionAnswer reads the answer to the question whose holidays are meant.
	regionAnswer grammar.Rule
	// These are looked for after a command.
	another, oneRun grammar.Rule
	// copula is a verb after which a day may be the subject's: "the party is on Saturday".
	copula grammar.Rule
	// subClause opens a clause whose times may be its own: "ask if he comes on Saturday".
	subClause grammar.Rule
	// fronted reads words ahead of the time that would be part of it: "after the holidays at 9".
	fronted grammar.Rule
	// These find the leftovers in a title: see leftover.go.
	clauseBreak, subjectStart, ordinary, instruction, seriesInstruction, condition, looseTime, aside, unknownRequest grammar.Rule
	// These find who or what takes turns: see turns.go.
	rota, turns grammar.Rule
	// These read a message about a reminder that exists: see followup.go.
	cue, common, itemJoint grammar.Rule
	// feast makes a date lunar. A language need not have it.
	feast grammar.Rule
	// cueOrChore reads a verb that may act on a reminder, or be the thing to do.
	cueOrChore grammar.Rule
	// elision reads two words that are typed as one. Only a language with elisions has it.
	elision grammar.Rule
	// ownWord shows by its ending that a word is in the language. A language need not have it.
	ownWord grammar.Rule
	// These find the several requests of a message: see parts.go.
	partJoint, partVerb, partFor, noPart, ownsTime, sharedVerb, verbObject, bullet, listWords, headingMonth grammar.Rule
	// These read a question whether something was done: see ifdone.go.
	ifDone, ifDoneWord, daysAgo grammar.Rule
	// These read what is said of people: see people.go.
	peopleCommand, maybeNames, justMe, ownErrand grammar.Rule
	justStop                                     grammar.Rule
}

func (r *rules) byName() map[string]*grammar.Rule {
	return map[string]*grammar.Rule{
		"Command": &r.command, "Phrase": &r.phrase, "Beside": &r.beside, "Stray": &r.stray, "Joint": &r.joint,
		"Opening": &r.opening, "Closing": &r.closing, "Chatter": &r.chatter, "Preamble": &r.preamble,
		"Pronoun": &r.pronoun, "Noun": &r.noun, "Answer": &r.answer, "Filler": &r.filler, "ZoneAnswer": &r.zoneAnswer,
		"Reaction": &r.reaction, "Pointer": &r.pointer, "Little": &r.little, "Field": &r.field, "FieldJoint": &r.fieldJoint,
		"RegionAnswer": &r.regionAnswer, "Rota": &r.rota, "Turns": &r.turns,
		"Another": &r.another, "OneRun": &r.oneRun, "Copula": &r.copula, "SubClause": &r.subClause, "Fronted": &r.fronted,
		"Break": &r.clauseBreak, "SubjectStart": &r.subjectStart, "Ordinary": &r.ordinary, "Instruction": &r.instruction, "SeriesInstruction": &r.seriesInstruction,
		"Condition": &r.condition, "LooseTime": &r.looseTime, "Cue": &r.cue, "Common": &r.common, "ItemJoint": &r.itemJoint,
		"PartJoint": &r.partJoint, "PartVerb": &r.partVerb, "PartFor": &r.partFor, "NoPart": &r.noPart, "OwnsTime": &r.ownsTime,
		"SharedVerb": &r.sharedVerb, "VerbObject": &r.verbObject, "Bullet": &r.bullet, "ListWords": &r.listWords, "HeadingMonth": &r.headingMonth,
		"IfDone": &r.ifDone, "IfDoneWord": &r.ifDoneWord, "DaysAgo": &r.daysAgo,
		"PeopleCommand": &r.peopleCommand, "MaybeNames": &r.maybeNames, "JustMe": &r.justMe,
		"Aside": &r.aside, "UnknownRequest": &r.unknownRequest, "OwnErrand": &r.ownErrand,
		"JustStop": &r.justStop, "CueOrChore": &r.cueOrChore,
	}
}

// languages compiles the grammars at first use. They are part of the program, so
// a fault in one is a bug, which CheckGrammar names.
var languages = sync.OnceValue(func() []*language {
	all := make([]*language, len(locale.All()))
	var compiling errgroup.Group
	for i, l := range locale.All() {
		compiling.Go(func() (err error) { all[i], err = compile(l); return err })
	}
	if err := compiling.Wait(); err != nil {
		panic(err)
	}
	return all
})

// CheckGrammar names each rule that a language lacks, or the first line that cannot be read.
func CheckGrammar(l *locale.Language) error {
	_, err := compile(l)
	return err
}

func compile(l *locale.Language) (*language, error) {
	shared, sharedErr := sources(locale.SharedFolder, locale.Shared())
	own, ownErr := sources(string(l.Code), l.Files)
	g, err := grammar.Compile(shared, own, tests)
	if err = errors.Join(sharedErr, ownErr, err); err != nil {
		return nil, err
	}
	compiled := &language{Language: l, grammar: g}
	compiled.rules.feast, _ = g.Rule("Feast")
	compiled.rules.elision, _ = g.Rule("Elision")
	compiled.rules.ownWord, _ = g.Rule("OwnWord")
	wanted := compiled.rules.byName()
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		var defined bool
		if *wanted[name], defined = g.Rule(name); !defined {
			err = errors.Join(err, fmt.Errorf("%s: no rule is named %s", l.Code, name))
		}
	}
	return compiled, err
}

func sources(folder string, files fs.FS) ([]grammar.Source, error) {
	names, err := fs.Glob(files, "*.grammar")
	all := make([]grammar.Source, len(names))
	for i, name := range names {
		text, readErr := fs.ReadFile(files, name)
		all[i], err = grammar.Source{Name: folder + "/" + name, Text: string(text)}, errors.Join(err, readErr)
	}
	return all, err
}

// tests are the rules that no list of words could be.
var tests = map[string]grammar.Test{
	"Any":      {Single: true},
	"Word":     {Single: true, Kinds: []token.Kind{token.Word}},
	"Sign":     {Single: true, Kinds: []token.Kind{token.Sign}},
	"Mention":  {Single: true, Kinds: []token.Kind{token.Mention}},
	"Quote":    {Single: true, Kinds: []token.Kind{token.Quote}},
	"Accented": one(func(t token.Token) bool { return t.Marks.Accented() }),
	"Capital":  one(func(t token.Token) bool { return t.Capital }, token.Word, token.Address),
	"Owner":    one(func(t token.Token) bool { return t.Marks&token.Apostrophe != 0 && strings.HasSuffix(t.Key, "s") }, token.Word),
	"Region":   {Takes: regionLength, Kinds: []token.Kind{token.Word}},
	"Place":    {Takes: func(tokens []token.Token) int { _, length := zone.Find(tokens); return length }, Kinds: []token.Kind{token.Word}},
}

// one takes a token that passes, if it is of one of the kinds.
func one(passes func(token.Token) bool, kinds ...token.Kind) grammar.Test {
	return grammar.Test{Single: true, Kinds: kinds, Takes: func(tokens []token.Token) int {
		if len(tokens) > 0 && (kinds == nil || slices.Contains(kinds, tokens[0].Kind)) && passes(tokens[0]) {
			return 1
		}
		return 0
	}}
}
