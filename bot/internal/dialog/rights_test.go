package dialog_test

import (
	"strings"
	"testing"

	"tickler/bot/internal/dialog"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// allowed stands for any decision that changes ann's file.
const allowed = "allowed"

// verdict is allowed, or else what is said.
func verdict(d dialog.Decision) string {
	if d.Edit != nil && d.Edit.Owner == "ann" || d.OthersEdit != nil {
		return allowed
	}
	return strings.Join(sentences(d.Reply...), " ")
}

func edited(job scheduler.Job, edit func(*scheduler.Job)) scheduler.Job {
	edit(&job)
	return job
}

// Ann's jobs, all of one name.
var (
	plain    = daily("Report", 17)
	forBen   = edited(plain, func(j *scheduler.Job) { j.Addressees = []string{"ben", "cy"} })
	execute  = edited(plain, func(j *scheduler.Job) { j.Execute = true })
	disabled = edited(execute, func(j *scheduler.Job) { j.Disabled = true })
	paused   = edited(execute, func(j *scheduler.Job) { j.Schedule.PausedUntil.Date = rule.DateOf(monday).AddDays(4) })
	skipped  = edited(execute, func(j *scheduler.Job) { j.Schedule.Skip = []rule.Date{rule.DateOf(monday).AddDays(1)} })
)

func TestWhoMayDoWhat(t *testing.T) {
	const notYours, onlyLess, onlyOwner = "NotYours", "OnlyPauseOrCancel", "OnlyOwner"
	for _, c := range []struct {
		job               scheduler.Job
		text              string
		moderator, member string
	}{
		{plain, "cancel the report one", allowed, notYours},
		{plain, "move the report one to 16:00", allowed, notYours},
		{plain, "rename the report one to lunch", allowed, notYours},
		{plain, "pause the report one", allowed, notYours},
		{plain, "skip the report one tomorrow", allowed, notYours},
		{plain, "move tomorrow's report to 16:00", allowed, notYours},
		{forBen, "cancel the report one", allowed, allowed}, // ben only leaves
		{forBen, "move the report one to 16:00", allowed, notYours},

		{execute, "cancel the report one", allowed, notYours},
		{execute, "pause the report one", allowed, notYours},
		{execute, "pause the report one until Friday", allowed, notYours},
		{execute, "skip the report one tomorrow", allowed, notYours},
		{execute, "move the report one to 16:00", onlyLess, notYours},
		{execute, "move the report one to every minute", onlyLess, notYours},
		{execute, "rename the report one to delete my files", onlyLess, notYours},
		{execute, "just remind me", onlyOwner, notYours},

		// These would make the assistant run when its owner has not asked for it.
		{execute, "move tomorrow's report to 16:00", onlyLess, notYours},
		{disabled, "resume the report one", onlyLess, notYours},
		{disabled, "pause the report one until tomorrow", onlyLess, notYours},
		{paused, "resume the report one", onlyLess, notYours},
		{paused, "resume the report one tomorrow", onlyLess, notYours},
		{paused, "pause the report one until tomorrow", onlyLess, notYours},
		{paused, "pause the report one until Sunday", allowed, notYours},
		{paused, "pause the report one", allowed, notYours},
		{skipped, "resume the report one", onlyLess, notYours},
		{skipped, "skip the report one on Friday", allowed, notYours},
	} {
		for speaker, want := range map[nextcloud.UserID]string{"ann": allowed, "mod": c.moderator, "ben": c.member} {
			s := group(speaker, c.job)
			s.say("list") // makes the job "it"
			if got := verdict(s.say(c.text)); got != want {
				t.Errorf("%s says %q of %+v: got %s, want %s", speaker, c.text, c.job, got, want)
			}
		}
	}
}

func TestUndoNeedsTheRightToWhatItWouldChange(t *testing.T) {
	moved := daily("Report", 16)
	for name, c := range map[string]struct {
		speaker nextcloud.UserID
		was     scheduler.Job
		is      []scheduler.Job
		want    string
	}{
		"a moderator's move":                 {"mod", plain, []scheduler.Job{moved}, allowed},
		"a moderator's cancel":               {"mod", plain, nil, allowed},
		"a move by one who no longer is one": {"ben", plain, []scheduler.Job{moved}, "NotYours"},
		"a moderator's pause of a prompt":    {"mod", execute, []scheduler.Job{disabled}, "OnlyPauseOrCancel"},
		"a moderator's skip of a prompt":     {"mod", execute, []scheduler.Job{skipped}, "OnlyPauseOrCancel"},
		"a moderator's cancel of a prompt":   {"mod", execute, nil, "OnlyPauseOrCancel"},
		"the owner's cancel of a prompt":     {"ann", execute, nil, allowed},
	} {
		s, change := group(c.speaker, c.is...), scheduler.Change{ID: "Report", Old: &c.was}
		if c.is != nil {
			change.New = &c.is[0]
		}
		s.world.LastRecord = &dialog.Record{Owner: "ann", At: monday, Changes: []scheduler.Change{change}}
		if got := verdict(s.say("undo")); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestARefusalHasNoOtherEffect(t *testing.T) {
	s := group("ben", plain)
	s.world.Owners["ann"].Jobs[0].Nagging = true
	if d := s.say("cancel the report one"); outcome(d) != "NotYours | - | -" || d.Quiet != nil || d.Recall != nil || d.Record != nil {
		t.Errorf("got %s, with %+v and the record %+v", outcome(d), d.Effects, d.Record)
	}
}

func TestAnAddresseeTakesOnlyThemselvesOff(t *testing.T) {
	d := group("ben", forBen).say("cancel the report one")
	want := edited(forBen, func(j *scheduler.Job) { j.Addressees = []string{"cy"} })
	if outcome(d) != "Left LeftByAddressee | ~Report | -" || !d.OthersEdit.Changes[0].New.Equal(want) {
		t.Errorf("got %s, with %+v", outcome(d), d.OthersEdit)
	}
}

func TestCancelAllIsOnlyTheSpeakersOwn(t *testing.T) {
	if got, want := outcome(group("mod", fern, cactus).say("cancel all")), "NoneFits | - | -"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAGroupSeesOnlyWhatIsPostedInIt(t *testing.T) {
	for name, job := range map[string]scheduler.Job{
		"of another room": edited(plain, func(j *scheduler.Job) { j.Room = "elsewhere" }),
		"only emailed":    edited(plain, func(j *scheduler.Job) { j.Talk, j.Email = false, true }),
	} {
		for text, want := range map[string]string{"list": "NothingInRoom", "cancel the report one": "NoMatch"} {
			if got := verdict(group("mod", job).say(text)); got != want {
				t.Errorf("%q, with a job %s: got %s, want %s", text, name, got, want)
			}
		}
	}
}

func TestWhoMayEndNagging(t *testing.T) {
	for speaker, want := range map[nextcloud.UserID]bool{"ann": true, "ben": true, "mod": true, "cy": false} {
		job := edited(plain, func(j *scheduler.Job) { j.Addressees = []string{"ben"} })
		s := group(speaker, job)
		s.world.Owners["ann"].Jobs[0].Nagging = true
		if d := s.decide(s.message("done", s.deliver(job, room))); (len(d.Quiet) == 1) != want {
			t.Errorf("%s: got %s, and the nagging of %v ends", speaker, outcome(d), d.Quiet)
		}
	}
}

func TestWhoMayRemindEveryone(t *testing.T) {
	for speaker, want := range map[nextcloud.UserID]string{"mod": "WillRemindOthers | +Vote | -", "ben": "OnlyModeratorsMentionAll | - | -"} {
		s := group(speaker)
		s.world.Room.OnlyModeratorsMentionAll = true
		if got := outcome(s.say("remind everyone at 15:00 to vote")); got != want {
			t.Errorf("%s: got %s, want %s", speaker, got, want)
		}
	}
}
