package dialog_test

import (
	"testing"
	"time"

	"tickler/bot/internal/dialog"
)

var fern, cactus = daily("Water fern", 18), daily("Water cactus", 19)

// A question is opened by a request, and has an answer.
type question struct {
	request, answer string
	kind            dialog.Kind
}

var (
	detail   = question{"remind me tomorrow to sweep", "15:00", dialog.AskedForDetail}
	optional = question{"add rice to my tasks", "in 3 hours", dialog.AskedForDetail}
	zone     = question{"remind me on Friday at 15:00 to sweep", "yes", dialog.AskedForZone}
	which    = question{"cancel the water one", "2", dialog.AskedWhich}
	confirm  = question{"cancel all", "yes", dialog.AskedToConfirm}
)

// ask opens the question in a scene.
func (q question) ask(t *testing.T, s *scene) *scene {
	t.Helper()
	if q.kind == dialog.AskedForZone {
		s.world.Settings.Zone = ""
	}
	if d := s.say(q.request); d.State.Pending.Kind != q.kind {
		t.Fatalf("%q: got %s, want the question %s", q.request, outcome(d), q.kind)
	}
	return s
}

func TestAReplyToAReminderIsAboutItWhateverIsPending(t *testing.T) {
	for _, q := range []question{detail, optional, zone, which, confirm} {
		for text, want := range map[string]string{
			"in 10 minutes": "Snoozed | +Water fern | ",
			"done":          "DoneUntilNext | - | ",
			"yes":           "nod | - | ",
			"got it":        "nod | - | ",
		} {
			s := private(fern, cactus)
			reminder := s.deliver(fern, room)
			d := q.ask(t, s).decide(s.message(text, reminder))
			if got := outcome(d); got != want+string(q.kind) {
				t.Errorf("%q after %q: got %s, want %s%s", text, q.request, got, want, q.kind)
			}
		}
	}
}

func TestAReactionAnswersNoQuestion(t *testing.T) {
	for _, q := range []question{detail, optional, zone, which, confirm} {
		s := private(fern, cactus)
		s.world.Owners["ann"].Jobs[0].Nagging = true
		reminder := s.deliver(fern, room)
		reaction := q.ask(t, s).message("✅", reminder)
		reaction.Reaction = true
		if d := s.decide(reaction); outcome(d) != "DoneUntilNext | - | "+string(q.kind) || len(d.Quiet) != 1 {
			t.Errorf("after %q: got %s, and the nagging of %v ends", q.request, outcome(d), d.Quiet)
		}
	}
}

func TestAMessageIsANewRequestThenAnAnswerThenAFollowUp(t *testing.T) {
	const request, command = "remind me in 5 minutes to stir", "pause the fern one"
	for _, c := range []struct {
		question
		text, want string
	}{
		{detail, request, "LeftUnset WillRemind | +Stir | -"},
		{detail, command, "LeftUnset Paused SayResume | ~Water fern | -"},
		{detail, "15:00", "WillRemind | +Sweep | -"},
		{detail, "no, 16:00", "WillRemind | +Sweep | -"},
		{detail, "never mind", "Dropped | - | -"},
		{detail, "thanks", "nod | - | detail"},
		{detail, "yes", "NotAnAnswer | - | detail"},
		{detail, "blue skies", "NotAnAnswer | - | detail"},

		{optional, request, "WillRemind | +Stir | -"},
		{optional, command, "Paused SayResume | ~Water fern | -"},
		{optional, "15:00", "WillRemind | +Rice | -"},
		{optional, "no", "nod | - | -"},

		{zone, request, "WillRemind | +Stir | zone"},
		{zone, command, "Paused SayResume | ~Water fern | zone"},
		{zone, "yes", "WillRemind | zone +Sweep | -"},
		{zone, "Lisbon", "ZoneSet WillRemind | zone +Sweep | -"},
		{zone, "no", "AskCity | - | zone"},
		{zone, "no, 16:00", "AskZone | - | zone"},
		{zone, "never mind", "Dropped | - | -"},

		{which, request, "WillRemind | +Stir | -"},
		{which, command, "Paused SayResume | ~Water fern | -"},
		{which, "2", "Cancelled | -Water cactus | -"},
		{which, "the fern one", "Cancelled | -Water fern | -"},
		{which, "pause 2", "Paused SayResume | ~Water cactus | -"},
		{which, "never mind", "NothingChanged | - | -"},

		{confirm, request, "WillRemind | +Stir | -"},
		{confirm, command, "Paused SayResume | ~Water fern | -"},
		{confirm, "yes", "CancelledAll | -Water fern -Water cactus | -"},
		{confirm, "no", "NothingChanged | - | -"},
		{confirm, "ok", "YesOrNo | - | confirm"},
		{confirm, "got it", "YesOrNo | - | confirm"},
	} {
		if got := outcome(c.ask(t, private(fern, cactus)).say(c.text)); got != c.want {
			t.Errorf("%q after %q: got %s, want %s", c.text, c.request, got, c.want)
		}
	}
}

func TestACorrectionFollowsTheLastConfirmationOnlyIfNothingIsAsked(t *testing.T) {
	s := private(fern, cactus)
	s.say("move the fern one to 17:00")
	if got, want := outcome(s.say("no, 16:00")), "Changed | ~Water fern | -"; got != want {
		t.Errorf("with no question: got %s, want %s", got, want)
	}
	if got, want := outcome(detail.ask(t, s).say("no, 16:00")), "WillRemind | +Sweep | -"; got != want {
		t.Errorf("with a question: got %s, want %s", got, want)
	}
}

func TestARequestWithItsOwnAddresseeOrQuoteIsNoAnswer(t *testing.T) {
	for _, c := range []struct {
		text  string
		quote *dialog.Quote
		want  string
	}{
		{"remind @ben at 15:00", nil, "LeftUnset WillRemindOthersUntitled AskTitle | + | detail"},
		{"remind me about this at 15:00", &dialog.Quote{Author: "Cy", Text: "Hi"}, "LeftUnset WillRemind | +Cy wrote: Hi | -"},
	} {
		s := detail.ask(t, group("ann"))
		m := s.message(c.text, nil)
		m.Quote = c.quote
		if got := outcome(s.decide(m)); got != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestWhenAQuestionLapses(t *testing.T) {
	detail := question{"remind me on Friday to sweep", "15:00", dialog.AskedForDetail}
	for _, c := range []struct {
		question
		life           time.Duration
		inTime, lapsed string
	}{
		{confirm, 10 * time.Minute, "CancelledAll | -Water fern -Water cactus | -", "YesTooLate | - | -"},
		{optional, time.Hour, "WillRemind | +Rice | -", "WillRemindUntitled AskTitle | + | detail"},
		{detail, 24 * time.Hour, "WillRemind | +Sweep | -", "WillRemindUntitled AskTitle | + | detail"},
		{zone, 24 * time.Hour, "WillRemind | zone +Sweep | -", "nod | - | -"},
		{which, 24 * time.Hour, "Cancelled | -Water cactus | -", "NotUnderstood | - | -"},
	} {
		for after, want := range map[time.Duration]string{c.life: c.inTime, c.life + time.Second: c.lapsed} {
			s := c.ask(t, private(fern, cactus))
			s.wait(after)
			if got := outcome(s.say(c.answer)); got != want {
				t.Errorf("%q %s after %q: got %s, want %s", c.answer, after, c.request, got, want)
			}
		}
	}
}

func TestOnlyAnOptionalQuestionLapsesAtADeliveryInItsRoom(t *testing.T) {
	for _, c := range []struct {
		question
		room  string
		stays bool
	}{{optional, room, false}, {optional, "elsewhere", true}, {detail, room, true}} {
		s := c.ask(t, private(fern))
		s.wait(time.Minute)
		s.deliver(fern, c.room)
		if d := s.say("hello"); (d.State.Pending.Kind != "") != c.stays {
			t.Errorf("%q, then a delivery in %s: got %s", c.request, c.room, outcome(d))
		}
	}
}
