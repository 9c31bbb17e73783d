package ledger

import (
	"reflect"
	"testing"
	"time"

	"tickler/scheduler/internal/cronfile"
	"tickler/scheduler/rule"
)

// A field that merge or Packed forgot would be confirmed, and not saved.
func TestEveryFieldIsMergedAndPacked(t *testing.T) {
	day := rule.Local{Date: rule.Date{Year: 2027, Month: time.March, Day: 1}}
	span := rule.Span{Count: 2, Unit: rule.Days}
	full := cronfile.Job{
		Name: "n", Text: "t", Addressees: []string{"bob"}, Execute: true, Talk: true, Email: true, Room: "r",
		Priority: cronfile.High, Note: "n", Link: "l", Nag: time.Hour, Disabled: true,
		Turns: []string{"a"}, Rota: true, Direct: true, Agenda: true, EachConfirms: true, Tell: []string{"jo"}, TellAfter: time.Hour, UnlessReplied: true,
		Schedule: rule.Schedule{
			Cron: []string{"c"}, Every: span, Once: true, Year: 2027, Second: 1, Start: day, Until: day,
			PausedUntil: day, Skip: []rule.Date{day.Date}, Lunar: true, Before: span, Zone: "UTC",
			At: []rule.Local{day}, Working: true, Weeks: rule.OddWeeks, Cycle: rule.Cycle{On: span, Off: span}, Shift: rule.Later,
			Holidays: "VN", Moves: []rule.Move{{From: day, To: day}}, AfterDone: span, Done: day, Warnings: []rule.Lead{{}}, TurnLengths: []rule.Span{span},
			Except: rule.Except{Ranges: []rule.Range{{From: day.Date, Until: day.Date}}, Times: []rule.Local{day}, Weekdays: 1, Months: 2, Holidays: true},
		},
	}
	for _, value := range []reflect.Value{reflect.ValueOf(full), reflect.ValueOf(full.Schedule), reflect.ValueOf(full.Schedule.Except)} {
		for field, content := range value.Fields() {
			if content.IsZero() {
				t.Errorf("give %s a value in this test", field.Name)
			}
		}
	}
	var none cronfile.Job
	for name, got := range map[string]cronfile.Job{
		"set":    merge(none, none, full),
		"kept":   merge(full, none, none),
		"packed": pack(full).unpack(),
	} {
		if !reflect.DeepEqual(got, full) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
