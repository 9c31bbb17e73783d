package intent

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"
)

// Field is a key of the JSON answer.
type Field struct {
	// Name is as the user spelled it.
	Name string
	// Holds is the default key whose value it gets; empty for an unknown name.
	Holds string
}

// DefaultFields are those of an answer that names none.
var DefaultFields = []Field{
	{"title", "title"}, {"datetime", "datetime"}, {"recurrence", "recurrence"}, {"priority", "priority"}, {"note", "note"},
}

// JSON is the request as one object, with the fields that it asks for or else the
// default ones. first is its first firing in the user's zone, or zero.
func (r Request) JSON(first time.Time) string {
	values := map[string]string{"title": r.Title, "recurrence": string(r.Recurrence), "priority": string(r.Priority), "note": r.Note}
	if !first.IsZero() {
		values["datetime"] = first.Format("2006-01-02T15:04:05")
	}
	fields := r.Fields
	if fields == nil {
		fields = DefaultFields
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
