package wording

import (
	"time"

	"tickler/scheduler/rule"
)

// Waiting for "done", and telling someone that it has not come.
var (
	WillWaitForEach    = fixed("WillWaitForEach")
	WillTellAt         = asTold.with1("WillTellAt", "Time")
	WillTellAfter      = asTold.with1("WillTellAfter", "Length")
	WillTellAfterLast  = asTold.with1("WillTellAfterLast", "Length")
	WillSkipIfReplied  = fixed("WillSkipIfReplied")
	ByWhenUnclear      = fixed("ByWhenUnclear")
	NoDoneForAssistant = fixed("NoDoneForAssistant")
	MarkEach           = fixed("MarkEach")
	MarkTell           = asTold.with1("MarkTell", "Length")
	MarkUnlessReplied  = fixed("MarkUnlessReplied")
	SayDoneBy          = with1("SayDoneBy", "Time")
	StillWaitingBy     = with1("StillWaitingBy", "Time")
	StillWaitingFor    = afterFrom.alone("StillWaitingFor")
	NoDoneFrom         = afterFrom.with2("NoDoneFrom", "Time", "Title")
	NoDoneAtAll        = with2("NoDoneAtAll", "Time", "Title")
	NoDoneFromAll      = with2("NoDoneFromAll", "Time", "Title")
	AskedToTell        = with1("AskedToTell", "Name")
	NowDone            = with2("NowDone", "Name", "Title")
	MarksLost          = with1("MarksLost", "Time")
)

// Wait is a length of time: "30 minutes".
type Wait time.Duration

func (w Wait) render(v Voice) string {
	const day = 24 * time.Hour
	days, rest := rule.Span{Count: int(time.Duration(w) / day), Unit: rule.Days}, time.Duration(w)%day
	switch {
	case days.Count < 2:
		return v.Span(rule.SpanOf(time.Duration(w)))
	case rest == 0:
		return v.Span(days)
	}
	return v.Render(lengthSum(Raw(v.Span(days)), Raw(v.Span(rule.SpanOf(rest)))))
}
