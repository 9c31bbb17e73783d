package dialog_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/tasks"
	"tickler/scheduler"
)

var everyKindOfMessage = []string{
	"remind me tomorrow to sweep", "remind me on Friday at 15:00 to mop", "remind @ben at 6 to vote", "remind me at 16:00",
	"every day at 9:00 remind me to stretch", "add rice to my tasks", "ping me", "the meeting started at 9:30",
	"15:00", "pm", "no, 16:00", "in 10 minutes", "yes", "no", "ok", "2", "the fern one", "Lisbon", "never mind", "hello",
	"list", "list tomorrow", "tasks", "history", "settings", "my timezone is Tokyo", "undo", "done", "done 1", "snooze", "snooze all",
	"cancel all", "cancel the water one", "cancel the report one", "cancel it", "move 1 to 17:30", "move tomorrow's fern to 16:00",
	"rename 2 to rest", "pause", "pause the fern one until Friday", "resume", "resume the report one", "skip the report one on Friday",
}

func TestDecideDoesNotChangeItsInputs(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		jobs := []scheduler.Job{fern, cactus, edited(skipped, func(j *scheduler.Job) { j.Addressees = []string{"ben", "cy"} })}
		s := []*scene{private(jobs...), group("ann", jobs...), group("ben", jobs...), group("mod", jobs...)}[seed%4]
		if seed%8 < 4 {
			s.world.Settings.Zone = ""
		}
		s.world.Tasks, s.world.Person.Paused = []tasks.Task{{Text: "Rice"}}, []scheduler.ID{"gone", "Report"}
		s.world.Owners["ann"].Jobs[0].Nagging = true
		reminder := s.deliver(fern, room)

		texts := slices.Clone(everyKindOfMessage)
		random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		for i, text := range texts {
			s.wait([]time.Duration{time.Second, time.Second, time.Minute, 2 * time.Hour}[random.IntN(4)])
			m := s.message(text, []*deliver.Subject{nil, nil, nil, reminder}[random.IntN(4)])
			inputs := struct {
				dialog.Message
				scene
			}{m, *s}
			before := dump(reflect.ValueOf(inputs))
			if d := s.decide(m); d.Record != nil {
				s.world.LastRecord = d.Record
			}
			if after := dump(reflect.ValueOf(inputs)); after != before {
				t.Fatalf("seed %d, after %q:\n%s", seed, texts[:i+1], cmp.Diff(before, after))
			}
		}
	}
}

// dump writes out all that a value reaches, also past the length of a slice, where append writes.
func dump(v reflect.Value) string { return string(appendDump(nil, v)) }

func appendDump(out []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() && v.Type() != reflect.TypeFor[*time.Location]() {
			out = appendDump(out, v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if !v.Field(i).IsZero() {
				out = appendDump(append(append(out, v.Type().Field(i).Name...), ": "...), v.Field(i))
			}
		}
	case reflect.Slice:
		for _, item := range v.Slice(0, v.Cap()).Seq2() {
			out = appendDump(out, item)
		}
	case reflect.Map:
		var entries []string
		for key, item := range v.Seq2() {
			entries = append(entries, dump(key)+": "+dump(item))
		}
		slices.Sort(entries)
		out = append(out, strings.Join(entries, "")...)
	default:
		out = fmt.Append(out, v)
	}
	return append(out, ";\n"...)
}
