package wording

import "time"

// What was done, and by whom.
var (
	YouSaidDone        = with1("YouSaidDone", "When")
	SaidDone           = with2("SaidDone", "Name", "When")
	SomeoneSaidDone    = with1("SomeoneSaidDone", "When")
	NobodySaidDone     = fixed("NobodySaidDone")
	NoWordFrom         = afterFrom.alone("NoWordFrom")
	NoDoneThatDay      = with2("NoDoneThatDay", "Day", "Title")
	NoDoneYet          = with1("NoDoneYet", "Item")
	LastDone           = with1("LastDone", "When")
	AlreadyDone        = with1("AlreadyDone", "Time")
	DoneComingRun      = with2("DoneComingRun", "Time", "Title")
	DoneEarlierRun     = with2("DoneEarlierRun", "Time", "Title")
	StoppedByAddressee = with1("StoppedByAddressee", "Name")
	StoppedNagging     = with1("StoppedNagging", "Title")
)

// AtTime is a Moment without its day: "at 15:00".
type AtTime time.Time

func (t AtTime) render(v Voice) string {
	_, clock := v.dateAndClock(time.Time(t).Truncate(time.Minute))
	return v.Render(atClocks(clock))
}
