package rule

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"tickler/scheduler/internal/problem"
)

// field describes one of cron's five fields.
type field struct {
	min, max int
	names    []string                        // of the values from min on
	stepped  bool                            // whether people write it with steps
	invalid  func(problem.Text) problem.Text // the problem with a value that it does not take
}

var (
	minuteField = field{max: 59, stepped: true, invalid: problem.CronMinute}
	hourField   = field{max: 23, stepped: true, invalid: problem.CronHour}
	dayField    = field{min: 1, max: 31, invalid: problem.CronDay}
	monthField  = field{min: 1, max: 12, invalid: problem.CronMonth,
		names: strings.Fields("january february march april may june july august september october november december")}
	weekdayField = field{max: 6, invalid: problem.CronWeekday,
		names: strings.Fields("sunday monday tuesday wednesday thursday friday saturday")}

	cronFields = [...]*field{&minuteField, &hourField, &dayField, &monthField, &weekdayField}
)

// The places of the two fields that name days.
const dayPlace, weekdayPlace = 2, 4

// nearestWorkday is how Quartz writes working days.
var nearestWorkday = regexp.MustCompile(`^(\d+|l)w$`)

var shorthands = map[string]string{
	"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0",
	"@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
}

// ParseCron reads five cron fields, with names, 7 for Sunday, ranges that wrap
// ("fri-mon"), the days L and L-2, and the weekdays 2#1, L5 and 5#-2; or @daily and its kin.
// Its error is an [*Error].
func ParseCron(expr string) (Pattern, error) {
	written, err := splitFields(expr)
	if err != nil {
		return Pattern{}, err
	}
	var p Pattern
	var plain [len(cronFields)]string
	for i, f := range cronFields {
		var ok bool
		if f == &dayField && nearestWorkday.MatchString(written[i]) {
			return Pattern{}, newError("cron", problem.CronWorkday(problem.Quote(written[i])))
		}
		if plain[i], ok = p.takeExtensions(f, written[i]); !ok {
			return Pattern{}, newError("cron", f.invalid(problem.Quote(written[i])))
		}
	}
	spec, err := parsePlain(plain)
	if err != nil {
		return Pattern{}, err
	}
	p.Minutes = Set(spec.Minute) & minuteField.all()
	p.Hours = Set(spec.Hour) & hourField.all()
	p.Months = Set(spec.Month) & monthField.all()
	const star = 63 // the bit by which the library marks a field that does not restrict
	if !Set(spec.Dom).Has(star) {
		p.Days = Set(spec.Dom)
	}
	if !Set(spec.Dow).Has(star) {
		p.Weekdays = Set(spec.Dow)
	}
	starred := func(place int, bits uint64) bool { return plain[place] != "" && Set(bits).Has(star) }
	if starred(dayPlace, spec.Dom) {
		p.LastDay, p.BeforeLast = false, 0
	}
	if starred(weekdayPlace, spec.Dow) {
		p.Nth = nil
	}
	if p.Days == dayField.all() || p.Weekdays == weekdayField.all() {
		p = Pattern{Minutes: p.Minutes, Hours: p.Hours, Months: p.Months}
	}
	return p, nil
}

func splitFields(expr string) ([]string, error) {
	text := strings.ToLower(strings.TrimSpace(expr))
	if long, ok := shorthands[text]; ok {
		text = long
	}
	fields := strings.Fields(text)
	switch {
	case strings.HasPrefix(text, "@"):
		return nil, newError("cron", problem.CronShorthand(problem.Quote(expr)))
	case strings.Contains(text, "tz="):
		return nil, newError("cron", problem.CronZone)
	case len(fields) == len(cronFields)+1:
		return nil, newError("cron", problem.CronSixFields(problem.QuoteCron(expr)))
	case len(fields) != len(cronFields):
		return nil, newError("cron", problem.CronFieldCount(problem.QuoteCron(expr), problem.Number(len(fields))))
	}
	return fields, nil
}

// takeExtensions returns a field as the library reads it. What the library cannot
// say goes into p, which may leave nothing.
func (p *Pattern) takeExtensions(f *field, text string) (string, bool) {
	plain := make([]string, 0, 4)
	for item := range strings.SplitSeq(text, ",") {
		switch {
		case f == &dayField && item == "l":
			p.LastDay = true
		case f == &dayField && strings.HasPrefix(item, "l-"):
			back, ok := f.value(item[len("l-"):])
			if !ok || back == f.max {
				return "", false
			}
			p.BeforeLast |= SetOf(back)
		case f == &weekdayField && strings.ContainsAny(item, "l#"):
			nth, ok := parseNth(item)
			if !ok {
				return "", false
			}
			p.addDays(Pattern{Nth: []NthWeekday{nth}})
		default:
			item, ok := f.plainItem(item)
			if !ok {
				return "", false
			}
			plain = append(plain, item)
		}
	}
	return strings.Join(plain, ","), true
}

// parseNth reads 2#1, 5#-2, and L5 or 5L.
func parseNth(item string) (NthWeekday, bool) {
	day, count, counted := strings.Cut(item, "#")
	n := Last
	if counted {
		if n, _ = strconv.Atoi(count); n == 0 || n < -5 || n > 5 {
			return NthWeekday{}, false
		}
	} else {
		day = strings.Trim(day, "l")
	}
	weekday, ok := weekdayField.value(day)
	return NthWeekday{n, time.Weekday(weekday % 7)}, ok
}

// plainItem spells out as a list what the library refuses: a range that wraps or
// reaches 7, and names of more than three letters. It refuses a step longer
// than the field, which the library would quietly shorten.
func (f field) plainItem(item string) (string, bool) {
	size := f.max - f.min + 1
	bounds, stepText, stepped := strings.Cut(item, "/")
	step := 1
	if stepped {
		if step, _ = strconv.Atoi(stepText); step < 1 || step > size {
			return "", false
		}
	}
	if bounds == "*" || bounds == "?" {
		return item, true
	}
	from, to, ranged := strings.Cut(bounds, "-")
	if !ranged {
		to = from
	}
	low, lowOK := f.value(from)
	high, highOK := f.value(to)
	if !lowOK || !highOK {
		return "", false
	}
	if low <= high && high <= f.max && max(len(from), len(to)) <= len("mon") {
		return item, true
	}
	if stepped && !ranged {
		low, high = f.min+(low-f.min)%size, f.max
	}
	if high < low {
		high += size
	}
	var values []string
	for v := low; v <= high; v += step {
		values = append(values, strconv.Itoa(f.min+(v-f.min)%size))
	}
	return strings.Join(values, ","), true
}

// named returns the value that has a name, or its first three letters or more, or else nothing.
func (f field) named(text string) Set {
	if i := slices.IndexFunc(f.names, func(name string) bool { return strings.HasPrefix(name, text) }); i >= 0 && len(text) >= 3 {
		return SetOf(f.min + i)
	}
	return 0
}

// value reads a number or a name.
func (f field) value(text string) (int, bool) {
	if named := f.named(text); named != 0 {
		return named.lowest(), true
	}
	n, err := strconv.ParseUint(text, 10, 8)
	v := int(n)
	return v, err == nil && v >= f.min && (v <= f.max || v == 7) // only weekdays end below 7
}

// parsePlain takes an empty field as a star.
func parsePlain(fields [len(cronFields)]string) (*cron.SpecSchedule, error) {
	for i := range fields {
		fields[i] = cmp.Or(fields[i], "*")
	}
	schedule, err := cron.ParseStandard(strings.Join(fields[:], " "))
	if err != nil {
		return nil, newError("cron", problem.CronSyntax(problem.Of(err)))
	}
	return schedule.(*cron.SpecSchedule), nil
}

func (f field) all() Set { return Set(1<<(f.max+1) - 1).from(f.min) }
