package wording

import (
	"errors"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/tasks"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// Report tells an owner what the bot makes of their saves. It is silent unless
// they need to act. zone is theirs, or the guess.
func Report(r scheduler.Report, zone string, mayExecute bool, warnings []Text) (text Text, silent bool) {
	line := func(e scheduler.Entry) Text {
		e.Job.Execute = e.Job.Execute && mayExecute
		whom := People{Persons: Each(e.Job.Addressees, func(id string) Person { return Named(Title(id)) })}
		return Job{e, []Text{If(whom.AreOthers(), ForWhom(whom))}}
	}
	lines := append(Each(r.Problems, problemLine), warnings...)
	lines = append(lines, Each(r.Added, func(e scheduler.Entry) Text { return Added(line(e)) })...)
	lines = append(lines, Each(r.Changed, func(e scheduler.Entry) Text { return Changed(line(e)) })...)
	lines = append(lines, Each(r.Removed, func(e scheduler.Entry) Text { return Removed(Title(e.Job.Text)) })...)

	silent = len(r.Problems)+len(warnings) == 0 && !r.Unusable && !r.Reverted
	parts := []Text{Lines(Spaced(If(!silent, Mention(r.Owner)), heading(r)), List{Dashes, lines})}
	if r.Settings != nil {
		parts = append(parts, SettingsOf(*r.Settings, zone, SettingsInLine))
	}
	parts = append(parts, If(r.Merged, StaleSaveMerged), If(r.GuessedZone != "", ZoneGuessed(Zone(r.GuessedZone))), If(len(r.Undo) > 0, SayUndo))
	return Joined{"\n\n", parts}, silent
}

func heading(r scheduler.Report) Text {
	switch {
	case r.Unusable:
		return FileUnusable
	case r.Reverted:
		return FileReverted
	case len(r.Problems) > 0:
		return FileHasProblems
	case r.Mended:
		return FileFixed
	}
	return FileRead
}

func problemLine(p scheduler.Problem) Text {
	line := Text(Count(p.Line))
	if p.Quote != "" {
		line = QuotedLine(line, Title(p.Quote))
	}
	switch {
	case p.Line == 0:
		return ProblemText(p)
	case p.Job == "":
		return AtLine(line, ProblemText(p))
	}
	return AtLineInJob(line, Title(p.Job), ProblemText(p))
}

// SettingsOf fills in a sentence on a user's settings. zone is theirs, or the guess.
func SettingsOf(s scheduler.Settings, zone string, sentence func(zone, language, defaultTime Text) Message) Text {
	shown, usual := Text(Zone(zone)), Text(NoDefaultTime)
	if s.Zone == "" {
		shown = Guessed(shown)
	}
	if s.DefaultTime != nil {
		usual = Clock(*s.DefaultTime)
	}
	language := Text(LanguageName)
	if s.Language != "" {
		language = Raw(Voice{Language: locale.Code(s.Language)}.Render(LanguageName))
	}
	return Lines(sentence(shown, language, usual), If(s.Holidays != "", holidaysAre(Region(s.Holidays))),
		If(s.Clock == Clock12, clockIs12), If(s.Clock == Clock24, clockIs24), If(s.Snooze > 0, snoozeIs(Duration(s.Snooze))),
		If(s.ShowInCalendar == scheduler.On, mirrorIsOn), If(s.ShowInCalendar == scheduler.Off, mirrorIsOff))
}

// Cause says why a file could not be read or written, and what to do about it.
func Cause(err error) Text {
	for _, known := range []struct {
		err  error
		text Text
	}{
		{nextcloud.ErrStorageFull, StorageFull},
		{nextcloud.ErrLocked, FileLocked},
		{nextcloud.ErrForbidden, NoAccess},
		{nextcloud.ErrForeign, NoAccess},
		{nextcloud.ErrUnauthorized, NoAccess},
		{nextcloud.ErrRejected, NoAccess},
		{nextcloud.ErrTooLarge, FileTooLarge},
		{scheduler.ErrTooLarge, FileTooLarge},
		{scheduler.ErrTooMany, FileTooLarge},
		{scheduler.ErrGone, GoneMeanwhile},
		{scheduler.ErrRefused, FileUnreadable},
		{tasks.ErrUnreadable, FileUnreadable},
	} {
		if errors.Is(err, known.err) {
			return known.text
		}
	}
	return ServerDown
}
