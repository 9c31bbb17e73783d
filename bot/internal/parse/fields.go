package parse

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
)

// Field is a key of the JSON answer.
type Field struct {
	// Name is as the user spelled it.
	Name string
	// Holds is the default key whose value it gets; empty for an unknown name.
	Holds grammar.Tag
}

var defaultFields = []Field{
	{"title", "title"}, {"datetime", "datetime"}, {"recurrence", "recurrence"}, {"priority", "priority"}, {"note", "note"},
}

// JSON is the request as one object, with the fields that it asks for or else the
// default ones. first is its first firing in the user's zone, or zero.
func (r Request) JSON(first time.Time) string {
	values := map[grammar.Tag]string{"title": r.Title, "recurrence": string(r.Recurrence), "priority": string(r.Priority), "note": r.Note}
	if !first.IsZero() {
		values["datetime"] = first.Format("2006-01-02T15:04:05")
	}
	fields := r.Fields
	if fields == nil {
		fields = defaultFields
	}
	members := make([]string, len(fields))
	for i, f := range fields {
		members[i] = quoted(f.Name) + ":" + quoted(values[f.Holds])
	}
	return "{" + strings.Join(members, ",") + "}"
}

// quoted is a JSON string, or null for an empty one.
func quoted(s string) string {
	if s == "" {
		return "null"
	}
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}

// fieldsAt reads a list of names up to the end of its sentence. It is nil if no
// name is known.
func (r *reading) fieldsAt(from int) (fields []Field, end int) {
	const mostTokens = 200
	name := span{from, from}
	for end = from; end < min(len(r.tokens), from+mostTokens) && !r.endsFields(end); {
		if joint := r.match(r.fieldJoint, end); !joint.isEmpty() {
			fields, name, end = append(fields, r.named(name)...), span{joint.to, joint.to}, joint.to
		} else {
			end++
			name.to = end
		}
	}
	var distinct []Field
	for _, f := range append(fields, r.named(name)...) {
		if !slices.Contains(distinct, f) {
			distinct = append(distinct, f)
		}
	}
	if !slices.ContainsFunc(distinct, func(f Field) bool { return f.Holds != "" }) {
		return nil, from
	}
	return distinct, end
}

func (r *reading) endsFields(at int) bool {
	t, last := r.tokens[at], at == len(r.tokens)-1
	if t.IsSign(".!?") && (last || !r.tokens[at+1].Glued) {
		return true
	}
	p := r.match(r.phrase, at)
	return p.has(tagNote) || p.has(tagRequest) && p.has(tagSpeaker)
}

// named reads one name, or several known ones with only spaces between them.
func (r *reading) named(s span) []Field {
	for !s.isEmpty() && r.tokens[s.from].Kind == token.Sign && r.tokens[s.from].Key != "_" {
		s.from++
	}
	if s = r.trimEnd(s, r.closing); s.isEmpty() {
		return nil
	}
	for r.tokens[s.to-1].Kind == token.Sign && r.tokens[s.to-1].Key != "_" {
		s.to--
	}
	if r.tokens[s.from].Kind == token.Quote {
		inner := read(token.Unquote(r.words(span{s.from, s.from + 1})), r.code)
		return inner.named(inner.all())
	}
	var known []Field
	for at := s.from; at < s.to; {
		p := r.match(r.field, at)
		if p.isEmpty() || p.to > s.to || at > s.from && r.tokens[at].Glued {
			return []Field{{Name: tidy(r.words(s))}}
		}
		known, at = append(known, Field{tidy(r.words(p.span)), p.kind()}), p.to
	}
	return known
}
