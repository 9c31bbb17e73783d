package wording

import "slices"

// Person is You, Everyone or Named.
type Person struct {
	kind personKind
	name Text
}

type personKind int

const (
	named personKind = iota
	reader
	wholeRoom
)

// The people who have no name.
var (
	You      = Person{kind: reader}
	Everyone = Person{kind: wholeRoom}
)

// Named is a person or a group with a name.
func Named(name Text) Person { return Person{name: name} }

func (p Person) isReader() bool { return p.kind == reader }

// People are a list of persons. By itself, it reads as the subject of a sentence.
type People struct {
	Persons []Person
	InTurn  bool
}

// A role has the words for a person in one place of a sentence: "dich", "dir"; "à Ann", "d'Ann".
type role struct {
	you, everyone Message
	name          func(Text) Message
	needs         forms
}

// forms are what the sentences of a role need besides the plain one.
type forms int

const (
	// withReader is for the reader among others, where the verb may take a pronoun: "je vous préviens, Ann et toi".
	withReader forms = 1 << iota
	// readerAlone lets a pronoun stand elsewhere than a name: "je te préviens", "ta confirmation".
	readerAlone
	// readerLast lets the reader's item lean on those before it: "la confirmation d'Ann et la tienne".
	readerLast
)

func declareRole(name string, needs forms) role {
	return role{you: fixed(name + ".You"), everyone: fixed(name + ".Everyone"), name: with1(name+".Name", "Name"), needs: needs}
}

// The sentences of people.json.
var (
	asSubject  = declareRole("Subject", 0)
	asReminded = declareRole("Reminded", withReader)
	asTold     = declareRole("Told", withReader|readerAlone)
	afterFor   = declareRole("For", 0)
	afterFrom  = declareRole("From", readerAlone|readerLast)
	inTurn     = with1("InTurn", "Whom")
)

func (p People) render(v Voice) string { return v.Render(p.in(asSubject)) }

func (p People) in(r role) Text {
	if at := slices.IndexFunc(p.Persons, Person.isReader); at >= 0 && r.needs&readerLast != 0 {
		p.Persons = slices.Concat(p.Persons[:at], p.Persons[at+1:], []Person{You})
	}
	list := And(Each(p.Persons, func(person Person) Text {
		switch person.kind {
		case reader:
			return r.you
		case wholeRoom:
			return r.everyone
		default:
			return r.name(person.name)
		}
	}))
	if p.InTurn {
		return inTurn(list)
	}
	return list
}

// AreOthers is false for nobody, and for the reader alone.
func (p People) AreOthers() bool {
	return slices.ContainsFunc(p.Persons, func(person Person) bool { return person.kind != reader })
}

// declare is for a sentence whose placeholder Whom has people in the role.
func (r role) declare(id string, placeholders ...string) func(People, ...Text) Message {
	withWhom := slices.Concat([]string{"Whom"}, placeholders)
	plain := declare(id, withWhom...)
	withYou, onlyYou := plain, plain
	if r.needs&withReader != 0 {
		withYou = declare(id+".WithYou", withWhom...)
	}
	if r.needs&readerAlone != 0 {
		onlyYou = declare(id+".You", placeholders...)
	}
	return func(p People, values ...Text) Message {
		if r.needs&readerAlone != 0 && !p.AreOthers() {
			return onlyYou(values...)
		}
		values = slices.Insert(values, 0, p.in(r))
		if slices.ContainsFunc(p.Persons, Person.isReader) {
			return withYou(values...)
		}
		return plain(values...)
	}
}

// These declare one so that the compiler counts its values.

func (r role) alone(id string) func(People) Message {
	message := r.declare(id)
	return func(p People) Message { return message(p) }
}

func (r role) with1(id, a string) func(People, Text) Message {
	message := r.declare(id, a)
	return func(p People, a Text) Message { return message(p, a) }
}

func (r role) with2(id, a, b string) func(p People, a, b Text) Message {
	message := r.declare(id, a, b)
	return func(p People, a, b Text) Message { return message(p, a, b) }
}

func (r role) with3(id, a, b, c string) func(p People, a, b, c Text) Message {
	message := r.declare(id, a, b, c)
	return func(p People, a, b, c Text) Message { return message(p, a, b, c) }
}
