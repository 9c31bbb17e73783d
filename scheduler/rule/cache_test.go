package rule

import (
	"strconv"
	"strings"
	"sync"
	"testing"
)

func TestACacheNeverGivesAnotherTextsValue(t *testing.T) {
	var c cache[int]
	var readers sync.WaitGroup
	for range 2 {
		readers.Go(func() {
			for i := range 4 * len(c) {
				if got, err := c.get(strconv.Itoa(i/2), strconv.Atoi); got != i/2 || err != nil {
					t.Errorf("got %d, %v for %d", got, err, i/2)
					return
				}
			}
		})
	}
	readers.Wait()
}

func TestACacheKeepsNoErrorAndNoLongText(t *testing.T) {
	for text, want := range map[string]int{"7": 1, "seven": 2, strings.Repeat("0", maxCachedText+1): 2} {
		var c cache[int]
		calls := 0
		for range 2 {
			_, _ = c.get(text, func(text string) (int, error) { calls++; return strconv.Atoi(text) })
		}
		if calls != want {
			t.Errorf("%q was parsed %d times, want %d", text, calls, want)
		}
	}
}

func TestChangingAPatternChangesNoOther(t *testing.T) {
	must(ParseCron("0 9 * * 2#1")).Nth[0].N = 3
	if got := must(ParseCron("0 9 * * 2#1")).String(); got != "0 9 * * 2#1" {
		t.Errorf("got %s", got)
	}
}
