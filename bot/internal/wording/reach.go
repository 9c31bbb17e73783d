package wording

import "time"

// Why a room or a person cannot be reached.
var (
	NoSuchRoom         = with1("NoSuchRoom", "Room")
	SeveralRooms       = with1("SeveralRooms", "Room")
	YouMayNotPostIn    = with1("YouMayNotPostIn", "Room")
	IMayNotPostIn      = with1("IMayNotPostIn", "Room")
	MayNotMentionAllIn = with1("MayNotMentionAllIn", "Room")
	NotInThatRoom      = with1("NotInThatRoom", "Name")
	NotDirect          = with1("NotDirect", "Name")
	NoSuchPerson       = with1("NoSuchPerson", "Name")
	HasRefused         = with1("HasRefused", "Name")

	NothingWasSet   = fixed("NothingWasSet")
	CannotLookUp    = fixed("CannotLookUp")
	WillNotArrive   = with2("WillNotArrive", "Title", "Reason")
	NotSent         = with1("NotSent", "Title")
	NotBothInRoom   = fixed("NotBothInRoom")
	RoomNameUnclear = fixed("RoomNameUnclear")
	CannotReach     = with1("CannotReach", "Name")
)

// Whom a reminder is for.
var (
	NoGroups           = fixed("NoGroups")
	NotFor             = afterFor.alone("NotFor")
	CannotReaddress    = fixed("CannotReaddress")
	NotAnAddressee     = with2("NotAnAddressee", "Name", "Item")
	AskSkipForAll      = with2("AskSkipForAll", "Name", "Item")
	AskCancelForNobody = with1("AskCancelForNobody", "Item")
	AskWho             = with1("AskWho", "Name")
	AskWhichRoom       = fixed("AskWhichRoom")
	ComesIn            = with1("ComesIn", "Room")
	ComesPrivately     = fixed("ComesPrivately")
	TheirTime          = afterFor.with2("TheirTime", "Time", "Zone")
	Introduction       = with1("Introduction", "Name")
	HelloGroup         = with1("HelloGroup", "Bot")
)

// An addressee's say.
var (
	SkippedForYou      = with2("SkippedForYou", "Times", "Title")
	SkippedByAddressee = with2("SkippedByAddressee", "Name", "Times")
	Rejoined           = with1("Rejoined", "Name")
	StillRefused       = with1("StillRefused", "Name")
	OwnerMayAddYou     = with1("OwnerMayAddYou", "Name")
	Refusing           = with1("Refusing", "Name")
	Accepting          = with1("Accepting", "Name")
	RefusedBy          = with1("RefusedBy", "Name")
	AcceptedBy         = with1("AcceptedBy", "Name")
	WhoseReminders     = fixed("WhoseReminders")
	NoRemindersFrom    = with1("NoRemindersFrom", "Names")
	AboutReminder      = with2("AboutReminder", "Title", "News")
)

// OnClockOf words the times of a text in someone else's zone.
type OnClockOf struct {
	Zone *time.Location
	Text Text
}

func (o OnClockOf) render(v Voice) string {
	v.Now = v.Now.In(o.Zone)
	return v.Render(o.Text)
}
