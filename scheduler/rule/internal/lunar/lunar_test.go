package lunar

import (
	"math"
	"testing"
)

// The figures are the worked examples 49.a and 25.a of Meeus, in dynamical time.
func TestAstronomy(t *testing.T) {
	const moon, sunDay = 2443192.65118, 2448908.5
	if got := newMoon(-283) + deltaT(moon)/secondsPerDay; math.Abs(got-moon) > 1e-5 {
		t.Errorf("the new moon of February 1977 = %.5f, want %.5f", got, moon)
	}
	if got := sunLongitude(sunDay - deltaT(sunDay)/secondsPerDay); math.Abs(got-199.90895) > 1e-4 {
		t.Errorf("the sun on 13 October 1992 = %.5f°, want 199.90895°", got)
	}
}

func TestMonthsFollowEachOther(t *testing.T) {
	last, _ := Find(1800, 1, false)
	for last.Year <= 3000 {
		m := MonthOf(last.First + last.Days)
		number := last.Number%12 + 1
		if m.Leap {
			number = last.Number
		}
		if m.First != last.First+last.Days || m.Number != number || m.Days < 29 || m.Days > 30 {
			t.Fatalf("%+v follows %+v", m, last)
		}
		last = m
	}
}
