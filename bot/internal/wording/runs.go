package wording

import (
	"slices"
	"time"

	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// The sentences of runs.json: warnings, turns, repeats from "done" and single runs.
var (
	WarningsPassed  = with2("WarningsPassed", "Count", "Times")
	SayDoneToCount  = fixed("SayDoneToCount")
	CannotTakeTurns = fixed("CannotTakeTurns")
	CannotMoveThere = with1("CannotMoveThere", "Item")
	TooManySkips    = with1("TooManySkips", "Title")
	WhichRun        = with1("WhichRun", "Item")
	NextInTurn      = with1("NextInTurn", "Name")
	turnsAre        = with1("TurnsAre", "Turns")
	markEvent       = with1("MarkEvent", "Times")

	turnsTexts = with1("Turns.Texts", "Texts")
	turnsEach  = with1("Turns.Each", "Length")
	turnsStep  = with2("Turns.Step", "Text", "Length")
	turnsThen  = with2("Turns.Then", "Rest", "Last")

	repeatWarned    = with2("Repeat.Warned", "Repeat", "Warnings")
	warningBefore   = with1("Warning.Before", "Length")
	warningBeforeAt = with2("Warning.BeforeAt", "Length", "At")
	warningOnTheDay = with1("Warning.OnTheDay", "At")
	warningOnTime   = fixed("Warning.OnTime")

	repeatFromDone  = with1("Repeat.FromDone", "Repeat")
	repeatAfterDone = with2("Repeat.AfterDone", "Length", "Repeat")
	repeatMoved     = with3("Repeat.Moved", "Repeat", "From", "To")
)

// withWait words a repeat that counts from each "done".
func (v Voice) withWait(text Text, s rule.Schedule) Text {
	switch {
	case s.AfterDone.IsZero():
		return text
	case s.AfterDone == s.Every:
		return repeatFromDone(text)
	}
	return repeatAfterDone(Raw(v.Span(s.AfterDone)), text)
}

// withWarnings adds the key `before` to a repeat.
func (v Voice) withWarnings(text Text, leads []rule.Lead) Text {
	if len(leads) == 0 {
		return text
	}
	return repeatWarned(text, And(Each(leads, func(l rule.Lead) Text {
		switch length, at := Raw(v.Span(l.Span)), atClocks(v.clockText(l.Clock)); {
		case l.Span.IsZero() && l.HasClock:
			return warningOnTheDay(at)
		case l.Span.IsZero():
			return warningOnTime
		case l.HasClock:
			return warningBeforeAt(length, at)
		default:
			return warningBefore(length)
		}
	})))
}

// withMoves adds the moved runs that are still to come, or to be left out.
func (v Voice) withMoves(text Text, s rule.Schedule, now time.Time) Text {
	for _, m := range s.Moves {
		if (isAhead(m.From, now) || isAhead(m.To, now)) && !slices.Contains(s.Skip, m.To.Date) {
			text = repeatMoved(text, v.localText(m.From), v.localText(m.To))
		}
	}
	return text
}

func isAhead(l rule.Local, now time.Time) bool {
	return rule.Instant(l.Date, l.Clock, now.Location()).After(now)
}

// Turns words the texts that a job takes in turn, and how long a turn lasts. It is nil if there is neither.
func Turns(job scheduler.Job) Text {
	texts, lengths := Each(job.Turns, func(t string) Text { return Title(t) }), Each(job.Schedule.TurnLengths, func(s rule.Span) Text { return length(s) })
	switch {
	case len(lengths) > 1 && len(lengths) == len(texts):
		for i := range texts {
			texts[i] = turnsStep(texts[i], lengths[i])
		}
		return joinEach(texts, turnsThen)
	case len(texts)+len(lengths) == 0:
		return nil
	}
	return Joined{", ", []Text{If(len(texts) > 0, turnsTexts(And(texts))), If(len(lengths) > 0, turnsEach(joinEach(lengths, turnsThen)))}}
}

// TurnsAre is Turns as a sentence.
func TurnsAre(job scheduler.Job) Text {
	turns := Turns(job)
	line := turnsAre(turns)
	line.capital = true
	return If(turns != nil, line)
}

// length is worded as by Voice.Span.
type length rule.Span

func (l length) render(v Voice) string { return v.Span(rule.Span(l)) }

// Events lists the times that the coming warnings of a one-off are for. It is nil if it has none.
func Events(e scheduler.Entry, zone *time.Location) Text {
	if s := e.Job.Schedule; !s.Once || len(s.Leads()) == 0 || e.Next.IsZero() {
		return nil
	}
	r, _ := rule.New(e.Job.Schedule, zone, e.Since) // a refused rule has no firings
	var events []time.Time
	for _, run := range NextTimes(e, zone) {
		if event := r.Occurrence(run); !slices.ContainsFunc(events, event.Equal) {
			events = append(events, event)
		}
	}
	return And(Each(events, func(t time.Time) Text { return Stamp(t) }))
}
