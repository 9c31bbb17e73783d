package wording

// What the bot says of its own account.
var (
	// StatusLine shows beside its name, and may have 80 characters.
	StatusLine    = fixed("StatusLine")
	EnableWebhook = with2("EnableWebhook", "Moderator", "Name")
)
