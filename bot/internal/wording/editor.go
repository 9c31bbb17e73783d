package wording

// What the bot says about a save from an editor that had an older version open.
var (
	StaleSaveMerged = fixed("StaleSaveMerged")
)
