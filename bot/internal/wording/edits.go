package wording

// What the bot says about an edited message.
var (
	EditFollowed    = fixed("EditFollowed")
	EditedFrom      = with1("EditedFrom", "Item")
	KeptForNow      = with1("KeptForNow", "Item")
	EditKept        = fixed("EditKept")
	EditIgnored     = fixed("EditIgnored")
	EditOfChanged   = with2("EditOfChanged", "Item", "Request")
	EditOfGone      = with1("EditOfGone", "Request")
	EditOfForgotten = with1("EditOfForgotten", "Request")
	EditSetsNothing = with1("EditSetsNothing", "Item")
	NotShownHere    = fixed("NotShownHere")
)
