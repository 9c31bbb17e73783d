package wording

import (
	"time"

	"tickler/scheduler/rule"
)

// What the bot says about the settings for the clock and for snoozing.
var (
	ClockSet      = with1("ClockSet", "Example")
	SnoozeSet     = with1("SnoozeSet", "Length")
	SnoozeUnclear = fixed("SnoozeUnclear")

	clockIs12 = fixed("ClockIs12")
	clockIs24 = fixed("ClockIs24")
	snoozeIs  = with1("SnoozeIs", "Length")
)

// The values of the setting `clock`.
const (
	Clock12 = "12h"
	Clock24 = "24h"
)

// Duration is a length of time in words.
type Duration time.Duration

func (d Duration) render(v Voice) string { return v.Span(rule.SpanOf(time.Duration(d))) }
