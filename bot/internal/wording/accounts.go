package wording

// CannotIdentify answers someone whose stored data may be a deleted user's, while that cannot be settled.
var CannotIdentify = fixed("CannotIdentify")
