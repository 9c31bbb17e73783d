package parse_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"tickler/bot/internal/parse/token"
	"tickler/scheduler/rule"
)

// speaker puts times into one language's words, in each of the ways that it has.
type speaker struct {
	// frames take the time and then the subject.
	frames  []string
	subject string
	dates   func(t time.Time) []string
	clocks  func(t time.Time) []string
	offsets func(hours, minutes int) []string
	weekly  func(d time.Weekday) []string
}

var english = speaker{
	frames:  []string{"remind me %s to %s", "remind me to %[2]s %[1]s", "%s, please remind me to %s"},
	subject: "water the plants",
	dates: func(t time.Time) []string {
		return formats(t, "on January 2, 2006", "on 2 Jan 2006", "on Mon, Jan 2 2006", "on 2006-01-02", "on 2.1.2006", "on Monday 2 January 2006")
	},
	clocks: func(t time.Time) []string {
		ways := formats(t, "at 3:04pm", "at 3.04 PM", "at 3 04 pm")
		if t.Hour() < 10 || t.Hour() > 12 {
			ways = append(ways, t.Format("at 15:04"))
		}
		if next := t.Add(time.Hour); t.Minute() > 30 && t.Hour() < 23 {
			ways = append(ways, fmt.Sprintf("at %d minutes to %s", 60-t.Minute(), next.Format("3pm")))
		} else if t.Minute() > 0 {
			ways = append(ways, fmt.Sprintf("at %d minutes past %s", t.Minute(), t.Format("3pm")))
		}
		return ways
	},
	offsets: func(h, m int) []string {
		return []string{fmt.Sprintf("in %d minutes", h*60+m), fmt.Sprintf("in %dh%02d", h, m), fmt.Sprintf("%d hours and %d mins from now", h, m)}
	},
	weekly: func(d time.Weekday) []string {
		return []string{"every " + d.String(), "on " + d.String() + "s", "weekly on " + d.String()[:3]}
	},
}

var french = speaker{
	frames:  []string{"rappelle-moi %s de %s", "fais-moi penser à %[2]s %[1]s stp", "%s, pourriez-vous me rappeler de %s ?"},
	subject: "vérifier la chaudière",
	dates: func(t time.Time) []string {
		month := strings.Fields("janvier février mars avril mai juin juillet août septembre octobre novembre décembre")[t.Month()-1]
		return append(formats(t, "le 2/1/2006", "le 02.01.2006", "le 2006-01-02"),
			fmt.Sprintf("le %d %s %d", t.Day(), month, t.Year()), fmt.Sprintf("%s %d %s %d", frenchDays[t.Weekday()], t.Day(), month, t.Year()))
	},
	clocks: func(t time.Time) []string {
		part := func(t time.Time) string {
			return [...]string{" du matin", " du matin", " de l'après-midi", " du soir"}[t.Hour()/6]
		}
		ways := formats(t, "à 15h04", "à 15 h 04", "vers 15 heures 04")
		if t.Hour()%12 != 0 {
			ways = append(ways, t.Format("à 3h04")+part(t))
		}
		if next := t.Add(time.Hour); t.Minute() > 30 && next.Hour()%12 != 0 {
			ways = append(ways, fmt.Sprintf("à %s heures moins %d%s", next.Format("3"), 60-t.Minute(), part(next)))
		}
		return ways
	},
	offsets: func(h, m int) []string {
		return []string{fmt.Sprintf("dans %d minutes", h*60+m), fmt.Sprintf("dans %dh%02d", h, m), fmt.Sprintf("d'ici %d heures et %d min", h, m)}
	},
	weekly: func(d time.Weekday) []string {
		return []string{"chaque " + frenchDays[d], "tous les " + frenchDays[d] + "s", "toutes les semaines le " + frenchDays[d]}
	},
}

var frenchDays = strings.Fields("dimanche lundi mardi mercredi jeudi vendredi samedi")

var vietnamese = speaker{
	frames:  []string{"nhắc tôi %s %s", "nhắc mình %[2]s %[1]s nhé", "%s nhắc em %s"},
	subject: "tưới cây",
	dates: func(t time.Time) []string {
		lunar := rule.DateOf(t).Lunar()
		leap := map[bool]string{true: " nhuận"}[lunar.Leap]
		return append(formats(t, "ngày 2/1/2006", "vào ngày 2 tháng 1 năm 2006", "02-01-2006"),
			fmt.Sprintf("ngày %d tháng %d%s năm %d âm lịch", lunar.Day, lunar.Month, leap, lunar.Year))
	},
	clocks: func(t time.Time) []string {
		part := [...]string{"sáng", "sáng", "chiều", "tối"}[t.Hour()/6]
		ways := formats(t, "lúc 3h04 "+part, "3 giờ 4 phút "+part, "vào lúc 3:04 "+part)
		if t.Hour() < 10 || t.Hour() > 12 {
			ways = append(ways, t.Format("lúc 15h04"))
		}
		return ways
	},
	offsets: func(h, m int) []string {
		return []string{fmt.Sprintf("%d phút nữa", h*60+m), fmt.Sprintf("%dh%02d nữa", h, m), fmt.Sprintf("sau %d tiếng %d phút", h, m)}
	},
	weekly: func(d time.Weekday) []string {
		name := [...]string{"chủ nhật", "thứ hai", "thứ 3", "thứ tư", "t5", "thứ sáu", "thứ 7"}[d]
		return []string{"mỗi " + name, name + " hàng tuần", name + " nào cũng"}
	},
}

var spanish = speaker{
	frames:  []string{"recuérdame %s %s", "recordame %[2]s %[1]s porfa", "%s, ¿me puede recordar %s?"},
	subject: "regar los rosales del jardín",
	dates: func(t time.Time) []string {
		month := strings.Fields("enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre")[t.Month()-1]
		return append(formats(t, "el 2/1/2006", "el 02-01-2006", "el 2006-01-02"),
			fmt.Sprintf("el %d de %s de %d", t.Day(), month, t.Year()), fmt.Sprintf("el día %d %s %d", t.Day(), month[:3], t.Year()))
	},
	clocks: func(t time.Time) []string {
		part := [...]string{"madrugada", "mañana", "mañana", "tarde", "tarde", "noche"}[t.Hour()/4]
		ways := formats(t, "a las 3:04 de la "+part, "a las 3 con 04 de la "+part, "a las 3:04 pm")
		if t.Minute() == 0 {
			ways[1] = t.Format("a las 3 en punto de la " + part)
		}
		if t.Hour() < 10 || t.Hour() > 12 {
			ways = append(ways, formats(t, "a las 15:04", "a las 15.04 hs")...)
		}
		if next := t.Add(time.Hour); t.Minute() > 30 && t.Hour() < 23 {
			ways = append(ways, fmt.Sprintf("a las %s menos %d %s", next.Format("3"), 60-t.Minute(), next.Format("pm")))
		}
		return ways
	},
	offsets: func(h, m int) []string {
		return []string{fmt.Sprintf("en %d minutos", h*60+m), fmt.Sprintf("en %dh%02d", h, m), fmt.Sprintf("dentro de %d horas y %d min", h, m)}
	},
	weekly: func(d time.Weekday) []string {
		name := strings.Fields("domingo lunes martes miércoles jueves viernes sábado")[d]
		return []string{"cada " + name, "todos los " + strings.TrimSuffix(name, "s") + "s", "semanalmente el " + name}
	},
}

var german = speaker{
	frames:  []string{"erinnere mich %s an %s", "%s bitte an %s erinnern", "kannst du mich an %[2]s %[1]s erinnern?"},
	subject: "die Gießkanne",
	dates: func(t time.Time) []string {
		month := strings.Fields("Jänner Februar März April Mai Juni Juli August Sept. Oktober Nov. Dezember")[t.Month()-1]
		long := fmt.Sprintf("%d. %s %d", t.Day(), month, t.Year())
		return append(formats(t, "am 2.1.2006", "am 02.01.06", "am 2006-01-02"), "am "+long, "am "+germanDays[t.Weekday()]+", den "+long)
	},
	clocks: func(t time.Time) []string {
		part := [...]string{"in der Früh", "morgens", "nachmittags", "abends"}[t.Hour()/6]
		ways := formats(t, "um 3:04 Uhr "+part, "um 3 Uhr 04 "+part)
		if t.Hour() < 10 || t.Hour() > 12 {
			ways = append(ways, formats(t, "um 15:04", "um 15.04 Uhr")...)
		}
		if t.Minute() > 30 && t.Hour()%12 < 11 {
			ways = append(ways, fmt.Sprintf("um %d Minuten vor %d %s", 60-t.Minute(), t.Hour()%12+1, part))
		}
		return ways
	},
	offsets: func(h, m int) []string {
		return []string{fmt.Sprintf("in %d Minuten", h*60+m), fmt.Sprintf("in %d:%02d h", h, m), fmt.Sprintf("in %d Std. und %d Min.", h, m)}
	},
	weekly: func(d time.Weekday) []string {
		return []string{"jeden " + germanDays[d], strings.ToLower(germanDays[d]) + "s", "wöchentlich am " + germanDays[d]}
	},
}

var germanDays = strings.Fields("Sonntag Montag Dienstag Mittwoch Donnerstag Freitag Samstag")

func formats(t time.Time, layouts ...string) (all []string) {
	for _, layout := range layouts {
		all = append(all, t.Format(layout))
	}
	return all
}

// typings are the ways in which the same words arrive.
var typings = []func(string) string{
	norm.NFC.String, norm.NFD.String, strings.ToUpper,
	func(s string) string { bare, _ := token.Fold(s); return bare },
}

// seeded makes rapid repeatable, unless its flags say otherwise.
func seeded(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestATimeInWordsReadsBack(t *testing.T) {
	seeded(t)
	zones := []string{"Asia/Ho_Chi_Minh", "America/New_York", "Europe/Berlin", "Australia/Lord_Howe"}
	rapid.Check(t, func(r *rapid.T) {
		pick := func(label string, ways []string) string { return rapid.SampledFrom(ways).Draw(r, label) }
		who := *rapid.SampledFrom([]*speaker{&english, &french, &german, &spanish, &vietnamese}).Draw(r, "speaker")
		now := at(t, "2027-01-01T00:00", pick("zone", zones)).Add(time.Duration(rapid.IntRange(0, 800*24*60).Draw(r, "now")) * time.Minute)
		hours, minutes := rapid.IntRange(0, 23).Draw(r, "hours"), rapid.IntRange(0, 59).Draw(r, "minutes")
		clock := rule.Clock{Hour: hours, Minute: minutes}
		date := rule.DateOf(now).AddDays(rapid.IntRange(1, 700).Draw(r, "days"))
		written := time.Date(date.Year, date.Month, date.Day, hours, minutes, 0, 0, time.UTC)

		var pieces []string
		want := rule.Instant(date, clock, now.Location())
		switch pick("kind", []string{"date", "offset", "weekly"}) {
		case "date":
			pieces = []string{pick("date", who.dates(written)), pick("clock", who.clocks(written))}
		case "offset":
			pieces, want = []string{pick("offset", who.offsets(hours+1, minutes))}, now.Add(time.Duration((hours+1)*60+minutes)*time.Minute)
		case "weekly":
			pieces = []string{pick("weekday", who.weekly(date.Weekday())), pick("clock", who.clocks(written))}
			for earlier := date.AddDays(-7); rule.Instant(earlier, clock, now.Location()).After(now); earlier = earlier.AddDays(-7) {
				want = rule.Instant(earlier, clock, now.Location())
			}
		}
		phrase := strings.Join(rapid.Permutation(pieces).Draw(r, "order"), " ")
		typed := typings[rapid.IntRange(0, len(typings)-1).Draw(r, "typing")]
		text := typed(fmt.Sprintf(pick("frame", who.frames), phrase, who.subject))

		req := understand(text, now)
		if req.Question != nil || !strings.EqualFold(req.Title, norm.NFC.String(typed(who.subject))) {
			r.Fatalf("%q at %v: title %q, question %+v", text, now, req.Title, req.Question)
		}
		if got := firings(t, req.Schedule, now, 1); !got[0].Equal(want) {
			r.Fatalf("%q at %v: got %v, want %v", text, now, got[0], want)
		}
	})
}
