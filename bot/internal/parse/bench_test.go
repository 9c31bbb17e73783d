package parse_test

import (
	"fmt"
	"strings"
	"testing"

	"tickler/bot/internal/intent"
)

var typical = []string{
	"remind me tomorrow at 3pm to call the dentist",
	"remind me in 10 minutes to check the oven",
	"remind me next friday at 10am to send the deck",
	"remind me on March 15 at 9:30am to renew the passport",
}

func BenchmarkTypical(b *testing.B) {
	now := at(b, "2027-03-03T10:20", "America/Chicago")
	for i := 0; b.Loop(); i++ {
		if req := understand(typical[i%len(typical)], now); req.Action != intent.Remind {
			b.Fatal(req.Action)
		}
	}
}

// BenchmarkLength shows that the time grows in step with the length: MB/s holds.
func BenchmarkLength(b *testing.B) {
	now := at(b, "2027-03-03T10:20", "America/Chicago")
	for _, filler := range []string{"call the bank ", "at 5 and ", "5 ", "nhắc tôi 9h sáng mai ", ", ", "please ", "* "} {
		for _, length := range []int{1_000, 9_000, 32_000} {
			text := "remind me " + strings.Repeat(filler, length/len([]rune(filler)))
			b.Run(fmt.Sprintf("%s%d", filler, length), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					understand(text, now)
				}
			})
		}
	}
}
