// Package problem says what is wrong with a file as a code and named arguments.
// The sentence for each code is in the problems.json of each language's folder.
package problem

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"
)

// Text is a problem, or an argument of one, in no language yet. It holds a node
// as JSON, so that it compares with == and is stored as it is. As an error, it
// reads in English.
type Text string

// node is a sentence with its arguments, or a time, or else plain words.
// Its keys are stored.
type node struct {
	Code  string          `json:"code,omitempty"`
	Args  map[string]Text `json:"args,omitempty"`
	Time  time.Time       `json:"time,omitzero"`
	Words string          `json:"words,omitempty"`
}

func (n node) text() Text {
	encoded, _ := json.Marshal(n) // only a year past 9999 fails, and no schedule has one
	return Text(encoded)
}

// MarshalJSON writes the node as an object rather than as a quoted string.
func (t Text) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(t, "{}")), nil }

// UnmarshalJSON reads what MarshalJSON writes.
func (t *Text) UnmarshalJSON(encoded []byte) error {
	*t = Text(encoded)
	return nil
}

// Words is an argument that is the same in every language.
func Words(words string) Text { return node{Words: words}.text() }

// Quote is the start of a user's value, in quotes.
func Quote(value string) Text { return Words(fmt.Sprintf("%.40q", value)) }

// QuoteCron is Quote with room for a whole cron expression.
func QuoteCron(expression string) Text { return Words(fmt.Sprintf("%.60q", expression)) }

// Number is an argument in digits.
func Number(n int) Text { return Words(strconv.Itoa(n)) }

// Time is an argument that each language writes in its own way, in t's zone.
func Time(t time.Time) Text { return node{Time: t}.text() }

// Or lists one or more alternatives.
func Or(items ...Text) Text {
	switch len(items) {
	case 1:
		return items[0]
	case 2:
		return either(items[0], items[1])
	}
	return eitherOfMore(items[0], Or(items[1:]...))
}

// Of returns the Text that an error wraps, or else its message.
func Of(err error) Text {
	if t, ok := errors.AsType[Text](err); ok {
		return t
	}
	return Words(err.Error())
}

// Language puts the parts of a Text into words.
type Language struct {
	Sentence func(code string, args map[string]string) (string, error)
	Time     func(time.Time) string
}

// Render fails for the empty Text, and where Sentence does.
func (l Language) Render(t Text) (string, error) {
	n, args, err := l.decode(t)
	switch {
	case err != nil:
		return "", err
	case n.Code != "":
		return l.Sentence(n.Code, args)
	case !n.Time.IsZero():
		return l.Time(n.Time), nil
	}
	return n.Words, nil
}

// decode returns a Text's node, and its arguments in words.
func (l Language) decode(t Text) (n node, args map[string]string, err error) {
	if err := json.Unmarshal([]byte(t), &n); err != nil {
		return n, nil, err
	}
	args = make(map[string]string, len(n.Args))
	for name, arg := range n.Args {
		if args[name], err = l.Render(arg); err != nil {
			return n, nil, err
		}
	}
	return n, args, nil
}

// declared has the argument names of each code, for the test against the catalogue.
var declared = map[string][]string{}

// These declare a code so that the compiler counts its arguments.

func fixed(code string) Text {
	declared[code] = nil
	return node{Code: code}.text()
}

func with1(code, a string) func(Text) Text {
	declared[code] = []string{a}
	return func(x Text) Text { return node{Code: code, Args: map[string]Text{a: x}}.text() }
}

func with2(code, a, b string) func(x, y Text) Text {
	declared[code] = []string{a, b}
	return func(x, y Text) Text { return node{Code: code, Args: map[string]Text{a: x, b: y}}.text() }
}

func with3(code, a, b, c string) func(x, y, z Text) Text {
	declared[code] = []string{a, b, c}
	return func(x, y, z Text) Text { return node{Code: code, Args: map[string]Text{a: x, b: y, c: z}}.text() }
}
