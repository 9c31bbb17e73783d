package parse_test

import (
	"fmt"
	"strings"
	"testing"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/when"
)

func TestAListHasFiftyRequestsAtMost(t *testing.T) {
	now := at(t, "2027-03-03T10:20", "Europe/London")
	repeated := func(format string, count int) (text string) {
		for i := range count {
			text += fmt.Sprintf(format, i%60)
		}
		return text
	}
	for _, format := range []string{"- Friday 10:%02d ring Ann\n", "Friday 10:%02d ring Ann; "} {
		if m := parse.Read(repeated(format, 50), parse.Situation{Now: now}); len(m.Parts) != 50 {
			t.Errorf("50 of %q make %d parts", format, len(m.Parts))
		}
		for _, count := range []int{51, 300} {
			m := parse.Read(repeated(format, count), parse.Situation{Now: now})
			if q := m.Draft.Question; m.Parts != nil || q == nil || q.Reason != when.TooMany {
				t.Errorf("%d of %q make %d parts, and the question %v", count, format, len(m.Parts), q)
			}
		}
	}
	if q := understand(repeated("- Friday 10:%02d ring Ann\n", 1000), now).Question; q == nil || q.Reason != when.TooMany {
		t.Errorf("a list too long to be read gets the question %v", q)
	}
	shopping := understand("remind me at 5pm to buy:\n"+strings.Repeat("- milk\n", 80), now)
	if shopping.Action != intent.Remind || strings.Count(shopping.Title, "milk") != 80 {
		t.Errorf("a long shopping list is %s %q", shopping.Action, shopping.Title)
	}
}
