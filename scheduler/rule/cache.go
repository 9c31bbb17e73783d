package rule

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// maxCachedText keeps a file of long values from filling the memory.
const maxCachedText = 100

var cacheSeed = maphash.MakeSeed()

// cache remembers what recent texts were parsed to. Each text has one slot, which it
// takes from whichever had it. It is safe for concurrent use, and empty as its zero value.
type cache[T any] [1024]atomic.Pointer[cached[T]]

type cached[T any] struct {
	text  string
	value T
}

// get returns what parse makes of a text. It remembers no error.
func (c *cache[T]) get(text string, parse func(string) (T, error)) (T, error) {
	slot := &c[maphash.String(cacheSeed, text)%uint64(len(c))]
	if known := slot.Load(); known != nil && known.text == text {
		return known.value, nil
	}
	value, err := parse(text)
	if err == nil && len(text) <= maxCachedText {
		slot.Store(&cached[T]{strings.Clone(text), value})
	}
	return value, err
}
