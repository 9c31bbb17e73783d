// Package tasks reads and edits the "- [ ]" lines of a user's TODO.md. It is pure.
// An edit keeps every byte that it does not mean to change, and making it twice
// is the same as making it once.
package tasks

import (
	"errors"
	"slices"
)

// MaxBytes is the size of the largest TODO.md that is read or written.
const MaxBytes = 1 << 20

var (
	ErrTooLarge = errors.New("TODO.md may not be larger than 1 MiB")
	ErrNoText   = errors.New("a task needs a text")
)

// Task is a list item with a box. Its text is the item's first paragraph as an
// editor shows it, and as [Clean] returns it.
type Task struct {
	Text string
	Done bool
}

// Parse returns the tasks in the order of the file.
func Parse(content []byte) ([]Task, error) {
	f, err := read(content)
	if err != nil {
		return nil, err
	}
	var tasks []Task
	for _, l := range f.lines {
		if l.isTask() {
			tasks = append(tasks, l.task)
		}
	}
	return tasks, nil
}

// Add writes an open task below the other open ones, unless it is one of them.
func Add(content []byte, text string) ([]byte, error) {
	return edit(content, text, func(f *file, text string) {
		if !slices.ContainsFunc(f.lines, holds(Task{Text: text})) {
			f.insert(f.placeForTask(), "- [ ] "+escape(text))
		}
	})
}

// Tick marks every open task with this text as done.
func Tick(content []byte, text string) ([]byte, error) {
	return edit(content, text, func(f *file, text string) {
		for i, l := range f.lines {
			if holds(Task{Text: text})(l) {
				f.lines[i].mark("x")
			}
		}
	})
}

// Untick opens the last done task with this text, unless one is open.
func Untick(content []byte, text string) ([]byte, error) {
	return edit(content, text, func(f *file, text string) {
		if i := f.last(holds(Task{Text: text, Done: true})); i >= 0 && !slices.ContainsFunc(f.lines, holds(Task{Text: text})) {
			f.lines[i].mark(" ")
		}
	})
}

// Remove takes out every open task with this text, and so undoes [Add]. Done ones
// stay, as do the lists and further paragraphs below it.
func Remove(content []byte, text string) ([]byte, error) {
	return edit(content, text, func(f *file, text string) { f.remove(holds(Task{Text: text})) })
}

func edit(content []byte, text string, change func(f *file, text string)) ([]byte, error) {
	if text = Clean(text); text == "" {
		return nil, ErrNoText
	}
	f, err := read(content)
	if err != nil {
		return nil, err
	}
	change(f, text)
	return f.bytes()
}

func holds(task Task) func(line) bool { return func(l line) bool { return l.task == task } }
