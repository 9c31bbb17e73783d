package wording

// What Talk and sharing keep from a user.
var (
	OwnerInLobby = fixed("OwnerInLobby")
	AcceptShare  = fixed("AcceptShare")
)
