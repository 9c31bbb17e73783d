package rule

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a container may have no zone files
)

var (
	zones sync.Map // a lower-case name to its *time.Location

	offsetForm = regexp.MustCompile(`^(?:utc|gmt)? ?([+-]) ?(\d\d?)(?::?([0-5]\d))?$`)
	zoneForm   = regexp.MustCompile(`^[a-z][a-z0-9_+-]*(/[a-z][a-z0-9_+-]*){0,2}$`)
	zoneWord   = regexp.MustCompile(`[a-z]+`)
)

// oddZoneWords are the words of zone names that are not simply capitalised.
var oddZoneWords = strings.Fields(`of es au US UTC GMT UCT NSW ACT LHI IN GB
	McMurdo DumontDUrville ComodRivadavia BajaNorte BajaSur DeNoronha EasterIsland`)

// LoadZone returns the zone of a name ("Europe/Berlin") or of an offset ("UTC+7",
// "+07:00"), in any letter case. The zone's String loads it again.
func LoadZone(nameOrOffset string) (*time.Location, error) {
	name := strings.ToLower(strings.TrimSpace(nameOrOffset))
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone := offsetZone(strings.Replace(name, "−", "-", 1))
	if zone == nil {
		zone = namedZone(strings.ReplaceAll(name, " ", "_"))
	}
	if zone == nil {
		return nil, fmt.Errorf("%.60q is not a known time zone", nameOrOffset)
	}
	zones.Store(name, zone)
	return zone, nil
}

func offsetZone(text string) *time.Location {
	parts := offsetForm.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	hours, _ := strconv.Atoi(parts[2])
	minutes, _ := strconv.Atoi(parts[3]) // 0 if there are none
	offset := hours*3600 + minutes*60
	if offset == 0 {
		return time.UTC
	}
	if offset > 14*3600 {
		return nil
	}
	name := fmt.Sprintf("UTC%s%d", parts[1], hours)
	if minutes != 0 {
		name += ":" + parts[3]
	}
	if parts[1] == "-" {
		offset = -offset
	}
	return time.FixedZone(name, offset)
}

func namedZone(name string) *time.Location {
	// "Local" would be the host's zone, which means nothing in a user's file.
	if name == "local" || !zoneForm.MatchString(name) {
		return nil
	}
	for _, spelling := range []string{zoneWord.ReplaceAllStringFunc(name, spellZoneWord), strings.ToUpper(name)} {
		if zone, err := time.LoadLocation(spelling); err == nil {
			return zone
		}
	}
	return nil
}

func spellZoneWord(word string) string {
	for _, odd := range oddZoneWords {
		if strings.EqualFold(odd, word) {
			return odd
		}
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

// Instant returns the moment at which a zone's clocks show a date and time. For a
// time that a clock change skips, it is the end of the gap; for one that it
// repeats, the first.
func Instant(d Date, c Clock, zone *time.Location) time.Time {
	return time.Unix(readingOf(d, c).in(zone).first, 0).In(zone)
}

// A reading is what a clock on the wall shows, in seconds from when it showed
// 1 January 1970. Instants are Unix times.
type reading int64

func readingOf(d Date, c Clock) reading {
	return reading(d.midnight().Unix() + int64(c.Hour*3600+c.Minute*60+c.Second))
}

func (r reading) day() int {
	if r < 0 {
		r -= secondsPerDay - 1
	}
	return int(r / secondsPerDay)
}

// showing says when a reading is shown. First and last differ in a repeated hour.
// For a skipped reading both are the end of the gap.
type showing struct {
	first, last int64
	skipped     bool
}

func (r reading) in(zone *time.Location) showing {
	wall := int64(r)
	before, after := offsetAt(wall-secondsPerDay, zone), offsetAt(wall+secondsPerDay, zone)
	byOld, byNew := wall-before, wall-after
	if before == after {
		return showing{first: byOld, last: byOld}
	}
	oldHolds, newHolds := offsetAt(byOld, zone) == before, offsetAt(byNew, zone) == after
	switch {
	case oldHolds && newHolds:
		return showing{first: byOld, last: byNew}
	case oldHolds:
		return showing{first: byOld, last: byOld}
	case newHolds:
		return showing{first: byNew, last: byNew}
	}
	change, _ := time.Unix(byOld, 0).In(zone).ZoneBounds()
	return showing{first: change.Unix(), last: change.Unix(), skipped: true}
}

func offsetAt(instant int64, zone *time.Location) int64 {
	_, offset := time.Unix(instant, 0).In(zone).Zone()
	return int64(offset)
}
