package wording

// What the bot says about the copy of a user's reminders in their calendar.
var (
	MirrorStarted = fixed("MirrorStarted")
	MirrorStopped = fixed("MirrorStopped")

	MirrorShared     = with1("MirrorShared", "Calendar")
	MirrorInYours    = with1("MirrorInYours", "Calendar")
	MirrorNeedsShare = with1("MirrorNeedsShare", "Account")
	MirrorMayUse     = with1("MirrorMayUse", "Calendar")

	MirrorName    = fixed("MirrorName")
	MirrorWarning = fixed("MirrorWarning")

	mirrorIsOn  = fixed("MirrorIsOn")
	mirrorIsOff = fixed("MirrorIsOff")
)
