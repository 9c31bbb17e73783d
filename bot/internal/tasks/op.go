package tasks

import (
	"bytes"
	"errors"
	"fmt"
)

// ErrUnreadable marks a fault of the file or the text, which trying again cannot fix.
var ErrUnreadable = errors.New("TODO.md cannot be used")

// Op is what an Edit does.
type Op string

// The operations, as they are stored.
const (
	OpAdd    Op = "add"
	OpRemove Op = "remove"
	OpTick   Op = "tick"
	OpUntick Op = "untick"
)

var operations = map[Op]struct {
	do      func([]byte, string) ([]byte, error)
	inverse Op
}{
	OpAdd: {Add, OpRemove}, OpRemove: {Remove, OpAdd}, OpTick: {Tick, OpUntick}, OpUntick: {Untick, OpTick},
}

// Edit is a change to one task, in a form that can wait on disk.
type Edit struct {
	Op   Op     `json:"op"`
	Text string `json:"text"`
}

// Inverse takes the edit back.
func (e Edit) Inverse() Edit { return Edit{operations[e.Op].inverse, e.Text} }

// Apply makes edits in order, and returns those that changed something.
func Apply(content []byte, edits []Edit) (after []byte, effective []Edit, err error) {
	for _, e := range edits {
		if after, err = operations[e.Op].do(content, e.Text); err != nil {
			return nil, nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
		}
		if !bytes.Equal(after, content) {
			content, effective = after, append(effective, e)
		}
	}
	return content, effective, nil
}
