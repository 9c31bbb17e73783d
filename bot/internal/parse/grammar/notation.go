package grammar

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tickler/bot/internal/parse/token"
)

// positions are the signs that take no token and test a place between two.
const positions = "~$^%"

// reader reads the notation.
type reader struct {
	*Grammar
	// named are the tests that a rule can call.
	named map[string]Test
	// defined says where each rule of these files starts.
	defined map[string]place
	// folded spares working out a word's spellings each time that it is written.
	folded map[string][]word
	// rule is the group that is being read, and replaced the shared one of its name.
	rule, replaced int32
	// open are the choices of the groups that have not ended yet, and items the nodes of such choices.
	open  []choice
	items []node
	rest  string // of the line
	where place
	err   error
}

func (g *Grammar) read(sources []Source, tests map[string]Test) error {
	r := reader{Grammar: g, named: tests, defined: map[string]place{}, folded: map[string][]word{}}
	for _, source := range sources {
		r.where = place{file: store(&g.files, source.Name).from}
		for line := range strings.Lines(source.Text) {
			r.rest, _, _ = strings.Cut(line, "//")
			r.where.line++
			if r.line(); r.err != nil {
				return r.err
			}
		}
		r.endRule()
	}
	return nil
}

// line reads "Name = choices", or "| choices" to go on with the rule above.
func (r *reader) line() {
	if r.rest = strings.TrimSpace(r.rest); r.rest == "" {
		return
	}
	if len(r.open) == 0 || !r.take("|") {
		r.endRule()
		r.startRule()
	}
	if r.alternatives(); r.rest != "" {
		r.fail("unexpected " + r.rest)
	}
}

func (r *reader) startRule() {
	name := r.name()
	if r.skipSpace(); name == "" || !r.take("=") {
		r.fail("want Name = choices")
	}
	if first, twice := r.defined[name]; twice {
		r.fail(name + " is defined at " + r.describe(first) + " already")
	}
	r.defined[name], r.rule = r.where, r.ruleNamed(name)
	r.replaced = store(&r.groups, r.groups[r.rule]).from
}

func (r *reader) endRule() {
	if len(r.open) > 0 {
		r.groups[r.rule].stretch = r.endGroup(0)
	}
}

// ruleNamed returns the group of a rule, which may be defined later.
func (r *reader) ruleNamed(name string) int32 {
	id, known := r.rules[name]
	if !known {
		name = strings.Clone(name) // or it would keep the whole file in memory
		id = store(&r.groups, group{name: name}).from
		r.rules[name] = id
	}
	return id
}

func (r *reader) alternatives() {
	for more := true; more; more = r.take("|") {
		first := len(r.items)
		for r.skipSpace(); r.rest != "" && !r.sees("|)"); r.skipSpace() {
			n := r.item()
			r.items = append(r.items, n)
		}
		if len(r.items) == first {
			r.fail("a choice is empty")
		}
		r.addChoice(r.items[first:]...)
		r.items = r.items[:first]
	}
}

func (r *reader) addChoice(nodes ...node) {
	r.open = append(r.open, choice{start: store(&r.nodes, nodes...).from, where: r.where})
	r.nodes = append(r.nodes, node{kind: end})
}

// endGroup stores the open choices from the first on, all in one block. The last calls those that do not fit.
func (r *reader) endGroup(first int) stretch {
	if len(r.open)-first > blockSize {
		last := first + blockSize - 1
		where := r.open[last].where
		r.addChoice(r.brackets(last))
		r.open[last].where = where
	}
	if room := blockSize - len(r.choices)%blockSize; len(r.open)-first > room {
		r.choices = append(r.choices, make([]choice, room)...)
	}
	choices := store(&r.choices, r.open[first:]...)
	r.open = r.open[:first]
	return choices
}

// brackets makes a group of the open choices from the first on.
func (r *reader) brackets(first int) node {
	return callOf(store(&r.groups, group{stretch: r.endGroup(first)}).from)
}

// wrap puts a node in brackets.
func (r *reader) wrap(n node) node {
	r.addChoice(n)
	return r.brackets(len(r.open) - 1)
}

func callOf(group int32) node { return node{kind: call, stretch: stretch{from: group}} }

func (r *reader) item() node {
	switch {
	case r.take("&"):
		return r.lookAhead(ahead)
	case r.take("!"):
		return r.lookAhead(notAhead)
	case r.take("{"):
		return r.factList()
	}
	return r.suffixes(r.primary())
}

func (r *reader) lookAhead(as kind) node {
	n := r.item()
	if n != callOf(n.from) {
		n = r.wrap(n)
	}
	n.kind = as
	return n
}

func (r *reader) primary() node {
	first, _ := utf8.DecodeRuneInString(r.rest)
	switch {
	case r.take("("):
		outer := len(r.open)
		r.alternatives()
		r.expect(")")
		return r.brackets(outer)
	case first == '#':
		n := node{kind: digits}
		if width := len(r.while(func(c rune) bool { return c == '#' })); width > 1 {
			n.detail = uint8(width)
		}
		return n
	case r.sees(positions):
		r.rest = r.rest[1:]
		return node{kind: position, detail: byte(first)}
	case r.take("…"):
		return r.test(r.endings())
	case unicode.IsUpper(first):
		name := r.name()
		if t, ok := r.named[name]; ok {
			return r.test(t)
		} else if name == "Shared" {
			return callOf(r.replaced)
		}
		return callOf(r.ruleNamed(name))
	}
	n := node{kind: words, stretch: stretch{from: int32(len(r.words))}}
	if r.take("≈") {
		n.kind = typos
	}
	for more := true; more; more = r.take("/") {
		r.spellings()
	}
	n.to = int32(len(r.words))
	return n
}

func (r *reader) test(t Test) node {
	n := node{kind: test, stretch: store(&r.tests, t)}
	for _, kind := range t.Kinds {
		n.detail |= 1 << kind
	}
	if n.detail == 0 {
		n.detail = 1<<endID - 1
	}
	return n
}

// endings reads "ar/er/ir" as a test for a longer word that ends so. They do not join the vocabulary.
func (r *reader) endings() Test {
	var endings []string
	for more := true; more; more = r.take("/") {
		ending, _ := token.Fold(r.while(unicode.IsLower))
		if ending == "" {
			r.fail("want an ending at " + r.rest)
		}
		endings = append(endings, strings.Clone(ending))
	}
	return Test{Single: true, Kinds: []token.Kind{token.Word}, Takes: func(tokens []token.Token) int {
		for _, ending := range endings {
			if len(tokens[0].Key) > len(ending) && strings.HasSuffix(tokens[0].Key, ending) {
				return 1
			}
		}
		return 0
	}}
}

// suffixes reads what follows an item: =value, [low-high], :tag, and ? * +.
func (r *reader) suffixes(n node) node {
	if n.kind == position && r.sees("=[:?*+") {
		n = r.wrap(n)
	}
	if r.sees("=[:") {
		n.yield = store(&r.yields, r.yield()).from
	}
	if r.sees("*+") && n != callOf(n.from) {
		n = r.wrap(n)
	}
	switch {
	case r.take("?"):
		n.optional = true
	case r.take("*"):
		n.optional, n.repeats = true, true
	case r.take("+"):
		n.repeats = true
	}
	return n
}

func (r *reader) yield() (y yield) {
	if r.take("=") {
		y.adds = r.number()
	}
	if r.take("[") {
		y.low = r.number()
		r.expect("-")
		y.high = r.number()
		r.expect("]")
	}
	if r.take(":") {
		y.capture = r.tag()
	}
	return y
}

// spellings reads a word, and adds the way that it is typed without its letters.
func (r *reader) spellings() {
	var text string
	if r.take(`"`) {
		text = strings.ReplaceAll(r.while(func(c rune) bool { return c != '"' }), `\n`, "\n")
		r.expect(`"`)
	} else {
		text = r.while(func(c rune) bool { return unicode.IsLower(c) || c == '\'' })
	}
	if text == "" {
		r.fail("want a word at " + r.rest)
	}
	all := r.folded[text]
	if all == nil {
		all = []word{r.word(text)}
		if typed := token.Respell(text); typed != text {
			all = append(all, r.word(typed))
		}
		r.folded[text] = all
	}
	first := store(&r.words, all...).from
	r.words[first].strict = r.take("!")
}

func (r *reader) word(text string) word {
	key, marks := token.Fold(text)
	id, known := r.ids[key]
	if !known {
		e := entry{key: strings.Clone(key), kind: token.Sign}
		if strings.ContainsFunc(key, unicode.IsLetter) {
			e.kind = token.Word
		}
		id = store(&r.vocabulary, e).from
		r.ids[e.key] = id
	}
	e := &r.vocabulary[id]
	e.bare, e.allMarks = e.bare || !marks.Accented(), e.allMarks|marks
	return word{id: id, marks: marks}
}

func (r *reader) factList() node {
	first := int32(len(r.facts))
	for r.err == nil && !r.take("}") {
		f := Fact{Tag: r.tag()}
		if r.take("=") {
			f.Value = int(r.number())
		}
		r.facts = append(r.facts, f)
		r.skipSpace()
	}
	return node{kind: facts, stretch: stretch{first, int32(len(r.facts))}}
}

func (r *reader) tag() Tag {
	name := r.name()
	if name == "" {
		r.fail("want a tag at " + r.rest)
	}
	if r.tags[name] == "" {
		name = strings.Clone(name)
		r.tags[name] = Tag(name)
	}
	return r.tags[name]
}

func (r *reader) number() int32 {
	sign := int32(1)
	if r.take("-") {
		sign = -1
	}
	n, err := strconv.ParseInt(r.while(unicode.IsDigit), 10, 32)
	if err != nil {
		r.fail("want a number at " + r.rest)
	}
	return sign * int32(n)
}

func (r *reader) name() string { return r.while(unicode.IsLetter) }
func (r *reader) skipSpace()   { r.while(unicode.IsSpace) }

func (r *reader) while(ok func(rune) bool) string {
	whole := r.rest
	r.rest = strings.TrimLeftFunc(whole, ok)
	return whole[:len(whole)-len(r.rest)]
}

// sees says that one of the signs comes next.
func (r *reader) sees(signs string) bool {
	return r.rest != "" && strings.IndexByte(signs, r.rest[0]) >= 0
}

func (r *reader) take(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *reader) expect(sign string) {
	if !r.take(sign) {
		r.fail("want " + sign)
	}
}

// fail keeps the first error, and ends the line so that every loop stops.
func (r *reader) fail(why string) {
	if r.err == nil {
		r.err = fmt.Errorf("%s: %s", r.describe(r.where), why)
	}
	r.rest = ""
}
