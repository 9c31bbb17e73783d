package dialog

import (
	"errors"
	"strings"

	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// Notice tells an owner what the bot makes of their saves. It is silent unless
// they need to act. v speaks in the owner's zone.
func Notice(v wording.Voice, r scheduler.Report, mayExecute bool) (text string, silent bool) {
	var lines []string
	for _, p := range r.Problems {
		lines = append(lines, "- "+problem(v, p))
	}
	for _, group := range []struct {
		entries []scheduler.Entry
		phrase  wording.Phrase
	}{{r.Added, wording.Added}, {r.Changed, wording.Changed}} {
		for _, e := range group.entries {
			e.Job.Execute = e.Job.Execute && mayExecute
			var remarks []string
			if ids := e.Job.Addressees; len(ids) > 0 {
				remarks = append(remarks, v.Say(wording.ForWhom, v.Title(v.And(ids))))
			}
			lines = append(lines, "- "+v.Say(group.phrase, describe(v, e, remarks...)))
		}
	}
	for _, e := range r.Removed {
		lines = append(lines, "- "+v.Say(wording.Removed, v.Title(e.Job.Text)))
	}

	head := v.Say(wording.FileRead)
	silent = len(r.Problems) == 0 && !r.Unusable && !r.Reverted
	switch {
	case r.Unusable:
		head = v.Say(wording.FileUnusable)
	case r.Reverted:
		head = v.Say(wording.FileReverted)
	case len(r.Problems) > 0:
		head = v.Say(wording.FileHasProblems)
	case r.Mended:
		head = v.Say(wording.FileMended)
	}
	if !silent {
		head = nextcloud.Mention(nextcloud.UserID(r.Owner)) + " " + head
	}
	parts := []string{head}
	if len(lines) > 0 {
		list, _ := bounded(v, len(lines), func(i int) string { return lines[i] })
		parts[0] += "\n" + list
	}
	if r.Settings != nil {
		parts = append(parts, strings.ReplaceAll(describeSettings(v, *r.Settings), "\n", ". ")+".")
	}
	if r.GuessedZone != "" {
		parts = append(parts, v.Say(wording.ZoneGuessed, v.Zone(r.GuessedZone)))
	}
	if len(r.Undo) > 0 {
		parts = append(parts, v.Say(wording.SayUndo))
	}
	return strings.Join(parts, "\n\n"), silent
}

func problem(v wording.Voice, p scheduler.Problem) string {
	message := v.Render(wording.ProblemText(p))
	switch {
	case p.Line == 0:
		return message
	case p.Job == "":
		return v.Say(wording.ProblemAt, wording.Number(p.Line), message)
	}
	return v.Say(wording.ProblemIn, wording.Number(p.Line), v.Title(p.Job), message)
}

// Cause says why a file could not be read or written, and what to do about it.
func Cause(err error) wording.Phrase {
	for _, known := range []struct {
		err    error
		phrase wording.Phrase
	}{
		{nextcloud.ErrStorageFull, wording.StorageFull},
		{nextcloud.ErrLocked, wording.FileLocked},
		{nextcloud.ErrForbidden, wording.NoAccess},
		{nextcloud.ErrForeign, wording.NoAccess},
		{nextcloud.ErrUnauthorized, wording.NoAccess},
		{nextcloud.ErrRejected, wording.NoAccess},
		{nextcloud.ErrTooLarge, wording.FileTooLarge},
		{scheduler.ErrTooLarge, wording.FileTooLarge},
		{scheduler.ErrTooMany, wording.FileTooLarge},
		{scheduler.ErrGone, wording.GoneMeanwhile},
		{scheduler.ErrRefused, wording.FileUnreadable},
		{tasks.ErrUnreadable, wording.FileUnreadable},
	} {
		if errors.Is(err, known.err) {
			return known.phrase
		}
	}
	return wording.ServerDown
}

// NotSaved is the reply to a turn whose write has failed.
func NotSaved(t Turn, err error, final bool) string {
	v := wording.Voice{Language: t.Language}
	if final {
		return v.Say(wording.NotSaved, v.Say(Cause(err)))
	}
	return v.Say(wording.NotSavedYet, v.Say(Cause(err)))
}
