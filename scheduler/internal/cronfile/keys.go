package cronfile

import (
	"fmt"
	"strconv"
	"time"

	"tickler/scheduler/internal/problem"
	"tickler/scheduler/rule"
)

// key says how one key of a table is read into a T, and written from one.
type key[T any] struct {
	name  string
	read  func(*T, value) error
	write func(*T) string // TOML, or nothing to leave the key out
}

type keys[T any] []key[T]

func (ks keys[T]) index(name string) int {
	for i := range ks {
		if ks[i].name == name {
			return i
		}
	}
	return -1
}

func (ks keys[T]) has(name string) bool { return ks.index(name) >= 0 }

func (ks keys[T]) names() (names []string) {
	for _, k := range ks {
		names = append(names, k.name)
	}
	return names
}

// read fills into from t's pairs. It calls unknown for each key that is not in ks.
func (ks keys[T]) read(t table, into *T, unknown func(pair) error) (errs []errorAt) {
	var seen uint64
	sawSyntaxError := false
	for _, p := range t.pairs {
		i, err := ks.index(p.key), p.err
		switch {
		case err != nil && sawSyntaxError: // most likely caused by the first syntax error
			continue
		case err != nil:
			sawSyntaxError = true
		case i < 0:
			err = unknown(p)
		case seen&(1<<i) != 0:
			err, sawSyntaxError = problem.DuplicateKey, true
		default:
			seen |= 1 << i
			err = ks[i].read(into, p.value)
		}
		if err != nil && i >= 0 {
			err = keyError{p.key, err}
		}
		if err != nil {
			errs = append(errs, errorAt{p.start, err})
		}
	}
	return errs
}

// written is a key with its value as TOML, or with none if it is left out.
type written struct{ key, toml string }

func (ks keys[T]) write(from *T) []written {
	all := make([]written, len(ks))
	for i, k := range ks {
		all[i] = written{k.name, k.write(from)}
	}
	return all
}

func writePairs(all []written) (pairs []string) {
	for _, w := range all {
		if w.toml != "" {
			pairs = append(pairs, w.key+" = "+w.toml)
		}
	}
	return pairs
}

// parsedKey is a key that holds one field, as a string.
func parsedKey[T any, F interface {
	comparable
	fmt.Stringer
}](name string, field func(*T) *F, parse func(string) (F, error)) key[T] {
	return key[T]{name,
		func(t *T, v value) (err error) { *field(t), err = parseValue(v, parse); return },
		func(t *T) string { return quoteSet(*field(t)) }}
}

func numberKey(name string, field func(*jobFields) *int) key[jobFields] {
	return key[jobFields]{name,
		func(j *jobFields, v value) (err error) { *field(j), err = parseValue(v, parseNumber); return },
		func(j *jobFields) string { return when(*field(j) != 0, strconv.Itoa(*field(j))) }}
}

func textKey(name string, field func(*jobFields) *string) key[jobFields] {
	return key[jobFields]{name,
		func(j *jobFields, v value) (err error) { *field(j), err = v.freeText(); return },
		func(j *jobFields) string { return quote(*field(j)) }}
}

func stringKey[T any](name string, field func(*T) *string, parse func(string) (string, error)) key[T] {
	return key[T]{name,
		func(t *T, v value) (err error) { *field(t), err = parseValue(v, parse); return },
		func(t *T) string { return quote(*field(t)) }}
}

func flagKey(name string, field func(*jobFields) *bool) key[jobFields] {
	return key[jobFields]{name,
		func(j *jobFields, v value) (err error) { *field(j), err = v.boolean(); return },
		func(j *jobFields) string { return when(*field(j), "true") }}
}

func durationKey[T any](name string, field func(*T) *time.Duration) key[T] {
	return key[T]{name,
		func(t *T, v value) (err error) { *field(t), err = parseValue(v, parseDuration); return },
		func(t *T) string { return quoteSet(rule.SpanOf(*field(t))) }}
}

// listKey is a key that holds one value or a list.
func listKey[F any](name string, field func(*jobFields) *[]F, parse func(string) (F, error), text func(F) string) key[jobFields] {
	return key[jobFields]{name,
		func(j *jobFields, v value) (err error) { *field(j), err = listOf(v, parse); return },
		func(j *jobFields) string { return quoteOneOrList(*field(j), text) }}
}

// unsupportedKey is a key of Istota's that keeps a job from running here.
func unsupportedKey(name string, refusal error) key[jobFields] {
	return key[jobFields]{name,
		func(_ *jobFields, v value) error {
			if text, err := v.single(); text == "" && err == nil {
				return nil
			}
			return refusal
		},
		func(*jobFields) string { return "" }}
}
