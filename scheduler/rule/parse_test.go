package rule

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCronIsTidied(t *testing.T) {
	for expr, want := range map[string]string{
		" 00\t09 ? *  MON,Tue,wednesday ": "0 9 * * 1-3",
		"0\u00a09 * * *":                  "0 9 * * *",
		"0,15,30,45 0-23 * * *":           "*/15 * * * *",
		"0,30 0,12 1,15 1,7 *":            "*/30 0,12 1,15 1,7 *",
		"5/15 9-17/2 * * *":               "5-50/15 9-17/2 * * *",
		"*/60 */24 * * *":                 "0 0 * * *",
		"0 22-2 28-2 nov-feb *":           "0 0-2,22,23 1,2,28-31 1,2,11,12 *",
		"0 9 * july 5-7":                  "0 9 * 7 0,5,6",
		"0 9 * * 7-2":                     "0 9 * * 0-2",
		"0 9 * * mon/2":                   "0 9 * * 1,3,5",
		"0 9 * * sat-sun":                 "0 9 * * 0,6",
		"0 9 15 * 1-7":                    "0 9 * * *",
		"0 9 1-31 * L5":                   "0 9 * * *",
		"0 9 l,15 * *":                    "0 9 15,L * *",
		"0 9 *,L * *,L5":                  "0 9 * * *",
		"0 9 * * 7#2,Lfri,5L,wed":         "0 9 * * 3,0#2,L5",
		"@Annually":                       "0 0 1 1 *",
	} {
		if p, err := ParseCron(expr); err != nil || p.String() != want {
			t.Errorf("%q = %q (error %v), want %q", expr, p, err, want)
		}
	}
}

func TestBadCronNamesItsCause(t *testing.T) {
	for expr, cause := range map[string]string{
		"":                    "five fields, but 0",
		"0 9 * *":             "five fields, but 4",
		"0 9 * * * 30":        "sixth field",
		"TZ=UTC":              "time zone",
		"CRON_TZ=UTC\t@daily": "time zone",
		"@reboot":             "shorthand",
		"@every 1s":           "shorthand",
		", * * * *":           "valid minute",
		"60 * * * *":          "valid minute",
		"*/90 * * * *":        `every = "90m"`,
		"*/0 * * * *":         "valid minute",
		"*-5 * * * *":         "valid minute",
		"0 1-2-3 * * *":       "valid hour",
		"0 9 0 * *":           "valid day",
		"0 9 15W * *":         `add shift = "earlier"`,
		"0 9 LW * *":          `calendar = "working"`,
		"0 9 L-31 * *":        "valid day",
		"0 9 * * 5#-6":        "valid weekday",
		"0 9 * 13 *":          "valid month",
		"0 9 * * 8":           "valid weekday",
		"0 9 * * L":           "valid weekday",
		"0 9 * * 2#6":         "valid weekday",
	} {
		if _, err := ParseCron(expr); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: error = %v, want one with %q", expr, err, cause)
		}
	}
}

func TestPatternSurvivesItsString(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := must(ParseCron(drawExtendedCron(t)))
		if back, err := ParseCron(p.String()); err != nil || !reflect.DeepEqual(back, p) {
			t.Fatalf("%#v came back as %#v (error %v)", p, back, err)
		}
	})
}
