package grammar

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tickler/bot/internal/parse/token"
)

// mostRepeats bounds * and +.
const mostRepeats = 32

// positions are the signs that take no token and test a place between two.
const positions = "~$^%"

// part is the rules of some files.
type part struct {
	rules map[string]*node
	nodes []*node
	calls []call
}

// call is the use of a rule, which may be defined later.
type call struct {
	*node
	name string
	// shared says that it means the shared rule, though the language has its own.
	shared bool
}

// reader reads the notation.
type reader struct {
	g *Grammar
	part
	rule  *node  // that is being read
	rest  string // of the line
	where place
	spare []node // made many at a time, which is quicker
	err   error
}

func (g *Grammar) readAll(sources []Source) (part, error) {
	r := reader{g: g, part: part{rules: map[string]*node{}}}
	for file, source := range sources {
		r.rule = nil
		for i, line := range strings.Split(source.Text, "\n") {
			r.rest, _, _ = strings.Cut(line, "//")
			r.where = place{&sources[file], int32(i + 1)}
			if r.line(); r.err != nil {
				return part{}, r.err
			}
		}
	}
	return r.part, nil
}

// line reads "Name = choices", or "| choices" to go on with the rule above.
func (r *reader) line() {
	if r.rest = strings.TrimSpace(r.rest); r.rest == "" {
		return
	}
	if r.rule == nil || !r.take("|") {
		name := r.name()
		if r.skipSpace(); name == "" || !r.take("=") {
			r.fail("want Name = choices")
		}
		if first := r.rules[name]; first != nil {
			r.fail(name + " is defined at " + first.where.String() + " already")
		}
		r.rule = r.add(node{kind: group, body: &body{name: name}})
		r.rules[name] = r.rule
	}
	if r.rule.body.choices = append(r.rule.body.choices, r.choices()...); r.rest != "" {
		r.fail("unexpected " + r.rest)
	}
}

func (r *reader) choices() []choice {
	choices := []choice{{start: r.sequence()}}
	for r.take("|") {
		choices = append(choices, choice{start: r.sequence()})
	}
	return choices
}

func (r *reader) sequence() *node {
	var first *node
	last := &first
	for r.skipSpace(); r.rest != "" && r.rest[0] != '|' && r.rest[0] != ')'; r.skipSpace() {
		*last = r.item()
		last = &(*last).next
	}
	if first == nil {
		r.fail("a choice is empty")
	}
	return first
}

func (r *reader) item() *node {
	switch {
	case r.take("&"):
		return r.add(node{kind: ahead, body: bodyOf(r.item())})
	case r.take("!"):
		return r.add(node{kind: notAhead, body: bodyOf(r.item())})
	case r.take("{"):
		return r.facts()
	}
	return r.suffixes(r.primary())
}

func (r *reader) primary() *node {
	first, _ := utf8.DecodeRuneInString(r.rest)
	switch {
	case r.take("("):
		n := r.add(node{kind: group, body: &body{choices: r.choices()}})
		r.expect(")")
		return n
	case first == '#':
		n := r.add(node{kind: digits})
		if width := len(r.while(func(c rune) bool { return c == '#' })); width > 1 {
			n.width = uint8(width)
		}
		return n
	case strings.ContainsRune(positions, first):
		r.rest = r.rest[1:]
		return r.add(node{kind: position, sign: byte(first)})
	case r.take("…"):
		return r.add(node{kind: test, test: new(r.endings())})
	case unicode.IsUpper(first):
		name := r.name()
		if t, ok := r.g.tests[name]; ok {
			return r.add(node{kind: test, test: new(t)})
		}
		c := call{r.add(node{kind: group}), name, name == "Shared"}
		if c.shared {
			c.name = r.rule.body.name
		}
		r.calls = append(r.calls, c)
		return c.node
	}
	n := r.add(node{kind: words})
	if r.take("≈") {
		n.kind = typos
	}
	n.words = r.spellings()
	for r.take("/") {
		n.words = append(n.words, r.spellings()...)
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
		endings = append(endings, ending)
	}
	return Test{Single: true, Kinds: []token.Kind{token.Word}, Takes: func(tokens []token.Token) int {
		for _, ending := range endings {
			if len(tokens) > 0 && len(tokens[0].Key) > len(ending) && strings.HasSuffix(tokens[0].Key, ending) {
				return 1
			}
		}
		return 0
	}}
}

// suffixes reads what follows an item: =value, [low-high], :tag, and ? * +.
func (r *reader) suffixes(n *node) *node {
	wrap := func() { n = r.add(node{kind: group, body: bodyOf(n)}) }
	if n.kind == words && r.take("?") {
		n.least = 0
		return n
	}
	if n.kind != group && r.sees("=[:?*+") {
		wrap()
	}
	if r.sees("=[:") {
		n.yield = r.yield()
	}
	if r.sees("*+") && n.yield != nil {
		wrap()
	}
	switch {
	case r.take("?"):
		n.least = 0
	case r.take("*"):
		n.least, n.most = 0, mostRepeats
	case r.take("+"):
		n.most = mostRepeats
	}
	return n
}

func (r *reader) yield() *yield {
	y := &yield{}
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

func bodyOf(only *node) *body { return &body{choices: []choice{{start: only}}} }

// spellings reads a word, and adds the way that it is typed without its letters.
func (r *reader) spellings() []word {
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
	all := []word{r.word(text, r.take("!"))}
	if typed := token.Respell(text); typed != text {
		all = append(all, r.word(typed, false))
	}
	return all
}

func (r *reader) word(text string, strict bool) word {
	key, marks := token.Fold(text)
	e := r.g.words[key]
	if e == nil {
		e = &entry{key: key, id: firstWordID + len(r.g.words)}
		r.g.words[key] = e
	}
	e.bare, e.allMarks = e.bare || !marks.Accented(), e.allMarks|marks
	return word{e, marks, strict}
}

func (r *reader) facts() *node {
	n := r.add(node{kind: facts, yield: &yield{}})
	for r.err == nil && !r.take("}") {
		f := Fact{Tag: r.tag()}
		if r.take("=") {
			f.Value = r.number()
		}
		n.yield.facts = append(n.yield.facts, f)
		r.skipSpace()
	}
	return n
}

func (r *reader) tag() Tag {
	tag := Tag(r.name())
	if tag == "" {
		r.fail("want a tag at " + r.rest)
	}
	r.g.tags[tag] = true
	return tag
}

func (r *reader) number() int {
	sign := 1
	if r.take("-") {
		sign = -1
	}
	n, err := strconv.Atoi(r.while(unicode.IsDigit))
	if err != nil {
		r.fail("want a number at " + r.rest)
	}
	return sign * n
}

func (r *reader) add(n node) *node {
	n.where, n.least, n.most = r.where, 1, 1
	if len(r.spare) == 0 {
		r.spare = make([]node, 256)
	}
	added := &r.spare[0]
	*added, r.spare, r.nodes = n, r.spare[1:], append(r.nodes, added)
	return added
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
		r.err = fmt.Errorf("%s: %s", r.where, why)
	}
	r.rest = ""
}
