package wording

// What the bot says about one of several requests in a message.
var (
	AboutPart     = with1("AboutPart", "Request")
	PartNotSet    = with1("PartNotSet", "Request")
	PartDropped   = with1("PartDropped", "Request")
	MorePartsWait = with1("MorePartsWait", "Count")
	LeftOutTicked = with1("LeftOutTicked", "Request")
)
