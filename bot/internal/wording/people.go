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

// People are a list of persons. By itself, it reads as the subject of a sentence.
type People struct {
	Persons []Person
	InTurn  bool
}

// A role has the words for a person in one place of a sentence: "dich", "dir"; "à Ann", "d'Ann".
type role struct {
	you, everyone Message
	name          func(Text) Message
	// isObject says that the verb may take a pronoun when the reader is among the people: "je vous préviens, Ann et toi".
	isObject bool
}

func declareRole(name string) role {
	return role{you: fixed(name + ".You"), everyone: fixed(name + ".Everyone"), name: with1(name+".Name", "Name")}
}

func declareObject(name string) role {
	r := declareRole(name)
	r.isObject = true
	return r
}

// The sentences of people.json.
var (
	asSubject  = declareRole("Subject")
	asReminded = declareObject("Reminded")
	asTold     = declareObject("Told")
	afterFor   = declareRole("For")
	afterFrom  = declareRole("From")
	inTurn     = with1("InTurn", "Whom")
)

func (p People) render(v Voice) string { return v.Render(p.in(asSubject)) }

func (p People) in(r role) Text {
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
	placeholders = slices.Insert(placeholders, 0, "Whom")
	message := declare(id, placeholders...)
	withYou := message
	if r.isObject {
		withYou = declare(id+".WithYou", placeholders...)
	}
	return func(p People, values ...Text) Message {
		values = slices.Insert(values, 0, p.in(r))
		if slices.ContainsFunc(p.Persons, func(person Person) bool { return person.kind == reader }) {
			return withYou(values...)
		}
		return message(values...)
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

// telling declares a sentence on who is told, and another for the reader alone. A pronoun
// may stand elsewhere than a name: "je te préviens", "je préviens Ann".
func telling(id, a string) func(People, Text) Message {
	you, others := with1(id+".You", a), asTold.with1(id, a)
	return func(p People, a Text) Message {
		if p.AreOthers() {
			return others(p, a)
		}
		return you(a)
	}
}
