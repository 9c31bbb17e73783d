package wording

import (
	"maps"
	"slices"

	"tickler/bot/internal/locale"
)

// Text is something to say, in no language yet.
type Text interface{ render(Voice) string }

// Render puts a text into words. A nil one has none.
func (v Voice) Render(t Text) string {
	if t == nil {
		return ""
	}
	return t.render(v)
}

func (v Voice) renderAll(texts []Text) []string {
	words := make([]string, len(texts))
	for i, t := range texts {
		words[i] = v.Render(t)
	}
	return words
}

// Message is a sentence of the catalogue, with a value for each of its placeholders.
type Message struct {
	ID   string
	Args map[string]Text
	// capital is for a sentence that may start with a value: "thứ Năm".
	capital bool
}

func (m Message) render(v Voice) string {
	values := make(map[string]string, len(m.Args))
	for name, arg := range m.Args {
		values[name] = arg.render(v)
	}
	text, err := locale.Get(v.Language).Catalogue().Sentence(m.ID, values)
	if err != nil {
		panic(err) // the completeness check of package locale finds this first
	}
	if m.capital {
		return capitalise(text)
	}
	return text
}

// Sentence is what each language's catalogue must have.
type Sentence struct {
	ID           string
	Placeholders []string
}

var sentences = map[string][]string{}

// Sentences lists all that this package can say.
func Sentences() (all []Sentence) {
	for _, id := range slices.Sorted(maps.Keys(sentences)) {
		all = append(all, Sentence{id, sentences[id]})
	}
	return all
}

func sentence(id string, placeholders ...string) Sentence {
	if _, taken := sentences[id]; taken {
		panic("the sentence " + id + " is declared twice")
	}
	sentences[id] = placeholders
	return Sentence{id, placeholders}
}

// declare returns what makes a message from values, given in the order of the placeholders.
func declare(id string, placeholders ...string) func(...Text) Message {
	sentence(id, placeholders...)
	return func(values ...Text) Message {
		m := Message{ID: id, Args: make(map[string]Text, len(values))}
		for i, name := range placeholders {
			m.Args[name] = values[i]
		}
		return m
	}
}

// These declare a sentence so that the compiler counts its values.

func fixed(id string) Message { return declare(id)() }

func with1(id, a string) func(Text) Message {
	message := declare(id, a)
	return func(a Text) Message { return message(a) }
}

func with2(id, a, b string) func(a, b Text) Message {
	message := declare(id, a, b)
	return func(a, b Text) Message { return message(a, b) }
}

func with3(id, a, b, c string) func(a, b, c Text) Message {
	message := declare(id, a, b, c)
	return func(a, b, c Text) Message { return message(a, b, c) }
}

func with4(id, a, b, c, d string) func(a, b, c, d Text) Message {
	message := declare(id, a, b, c, d)
	return func(a, b, c, d Text) Message { return message(a, b, c, d) }
}
