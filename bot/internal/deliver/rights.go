package deliver

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tickler/bot/internal/parse/token"
	"tickler/bot/internal/rooms"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// Whom an owner may reach is decided in this file: for a request in chat, for a
// save by hand, and again for each delivery. It is pure.

const (
	// Everyone is the addressee that stands for the whole room.
	Everyone = "all"
	// maxMentions bounds the names that stand in for an @all.
	maxMentions = 200
)

// IsCrowd reports whether an addressee stands for more than one user.
func IsCrowd(addressee string) bool {
	return addressee == Everyone || strings.Contains(addressee, "/")
}

// IsGroup reports whether an addressee is a user group or a team that Talk can mention.
var IsGroup = regexp.MustCompile(`^(?:group|team)/[\w\-@.' /:]+$`).MatchString

// IsDirect reports whether each addressee of a job gets it in their own chat with the bot.
func IsDirect(job scheduler.Job) bool { return job.Direct && len(job.Addressees) > 0 }

// Rights is what decides whom an owner may reach.
type Rights struct {
	Owner, Bot nextcloud.UserID
	// Groups are some of the bot's. Those that the owner is not in grant nothing.
	Groups []rooms.Group
	// People may leave out those who refuse nothing.
	People map[nextcloud.UserID]Recipient
}

// Recipient is someone's say in what they get.
type Recipient struct {
	// Barred says that they may not use the bot, and so could not tell it to stop.
	Barred   bool
	Refusals []Refusal
}

// Denial is why a room or a person cannot be reached. Name is theirs, as it was given.
type Denial struct {
	Reason Reason
	Name   string
}

// Reason is the kind of a Denial. What does not exist and what is hidden from the owner have the same one.
type Reason int

// The reasons.
const (
	NoSuchRoom Reason = iota + 1
	SeveralRooms
	MayNotPost
	InLobby
	BotMayNotPost
	MayNotMentionAll
	NotInRoom
	NotDirect // an addressee of a job that comes in its owner's own chat
	Stranger
	Refused
	Skipped // only this run is refused
)

// IsNamed reports whether a room has a token or a name. Case, accents, spaces and signs do not count in a name.
func IsNamed(room nextcloud.Room, name string) bool {
	letters := func(s string) string {
		folded, _ := token.Fold(s)
		return strings.Join(strings.FieldsFunc(folded, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
	}
	return string(room.Token) == name || room.DisplayName == name || letters(name) != "" && letters(room.DisplayName) == letters(name)
}

// Room finds the group with a token, or else the only one with a name, in which the owner may post.
func (r Rights) Room(name string) (rooms.Group, *Denial) {
	found := slices.DeleteFunc(slices.Clone(r.Groups), func(g rooms.Group) bool {
		_, in := g.Member(r.Owner)
		return !in || !IsNamed(g.Room, name)
	})
	if i := slices.IndexFunc(found, func(g rooms.Group) bool { return string(g.Token) == name }); i >= 0 {
		found = found[i : i+1]
	}
	if len(found) == 0 {
		return rooms.Group{}, &Denial{NoSuchRoom, name}
	}
	switch owner, _ := found[0].Member(r.Owner); {
	case len(found) > 1:
		return rooms.Group{}, &Denial{SeveralRooms, name}
	case !owner.MayPost || found[0].ReadOnly:
		return found[0], &Denial{MayNotPost, found[0].DisplayName}
	case owner.WaitsIn(found[0].Room):
		return found[0], &Denial{InLobby, found[0].DisplayName}
	}
	return found[0], nil
}

// Contacts returns the users whom the owner can see in the groups, the owner too.
func (r Rights) Contacts() (contacts []nextcloud.Participant) {
	seen := map[nextcloud.UserID]bool{r.Bot: true}
	for _, g := range r.Groups {
		if owner, in := g.Member(r.Owner); !in || owner.WaitsIn(g.Room) {
			continue
		}
		for _, m := range g.Members {
			if !seen[m.User] && !IsCrowd(string(m.User)) {
				seen[m.User], contacts = true, append(contacts, m)
			}
		}
	}
	return contacts
}

// Person is nil if a firing may go to a user's own chat with the bot.
func (r Rights) Person(user nextcloud.UserID, f scheduler.Firing) *Denial {
	known := slices.ContainsFunc(r.Contacts(), func(m nextcloud.Participant) bool { return m.User == user })
	if user != r.Owner && (!known || r.People[user].Barred) {
		return &Denial{Stranger, string(user)}
	}
	return r.Refusal(user, f)
}

// Refusal is nil unless a user has said that they do not want a firing.
func (r Rights) Refusal(user nextcloud.UserID, f scheduler.Firing) (denial *Denial) {
	f.Owner = scheduler.Owner(r.Owner)
	for _, refusal := range r.People[user].Refusals {
		switch {
		case !refusal.Covers(f):
		case refusal.Until.IsZero():
			return &Denial{Refused, string(user)}
		default:
			denial = &Denial{Skipped, string(user)}
		}
	}
	return denial
}

// Member is nil if a firing may notify an addressee in a group.
func (r Rights) Member(g rooms.Group, addressee string, f scheduler.Firing) *Denial {
	owner, _ := g.Member(r.Owner)
	switch _, in := g.Member(nextcloud.UserID(addressee)); {
	case addressee == Everyone && g.OnlyModeratorsMentionAll && !owner.Moderator:
		return &Denial{MayNotMentionAll, g.DisplayName}
	case addressee != Everyone && !in:
		return &Denial{NotInRoom, addressee}
	}
	return r.Refusal(nextcloud.UserID(addressee), f)
}

// Check returns all that will keep a job from arriving as it says. ownChat is the token of the owner's one-to-one room.
func (r Rights) Check(e scheduler.Entry, ownChat nextcloud.RoomToken) (denials []Denial) {
	f := scheduler.Firing{ID: e.ID, Job: e.Job}
	add := func(d *Denial) {
		if d != nil {
			denials = append(denials, *d)
		}
	}
	judge := func(addressee string) *Denial { return r.Person(nextcloud.UserID(addressee), f) }
	switch {
	case IsDirect(e.Job):
	case e.Job.Room == "" || e.Job.Room == string(ownChat):
		judge = func(addressee string) *Denial {
			if addressee == string(r.Owner) {
				return nil
			}
			return &Denial{NotDirect, addressee}
		}
	default:
		g, denial := r.Room(e.Job.Room)
		if denial != nil {
			return []Denial{*denial}
		}
		if !g.MayPost {
			return []Denial{{BotMayNotPost, g.DisplayName}}
		}
		judge = func(addressee string) *Denial { return r.Member(g, addressee, f) }
	}
	for _, addressee := range e.Job.Addressees {
		add(judge(addressee))
	}
	for _, told := range e.Job.Tell {
		add(r.Person(nextcloud.UserID(told), f))
	}
	return denials
}

// audience is whom a post mentions, and who is named as having set it.
type audience struct {
	mentions []string
	from     string
	// named are the users, besides the owner, whom it is for by name.
	named []nextcloud.UserID
}

// admit grants a post what its owner could do in a group by hand, less what the addressees have refused.
func (r Rights) admit(room nextcloud.RoomToken, addressees []string, f scheduler.Firing) (audience, *Denial) {
	g, denial := r.Room(string(room))
	if denial != nil {
		return audience{}, denial
	}
	var to audience
	var refusal *Denial
	notifies := false
	for _, a := range addressees {
		member, _ := g.Member(nextcloud.UserID(a))
		switch denial := r.Member(g, a, f); {
		case IsGroup(a): // Talk notifies only a group that is in the room
			to.mentions, notifies = append(to.mentions, `@"`+a+`"`), notifies || denial == nil
		case denial != nil && (denial.Reason == Refused || denial.Reason == Skipped):
			refusal = denial
		case denial != nil:
		case a == Everyone:
			to.mentions, notifies = append(to.mentions, r.everyone(g, f)...), true
		default:
			to.mentions, notifies = append(to.mentions, nextcloud.Mention(member.User)), notifies || !member.WaitsIn(g.Room)
			if member.User != r.Owner {
				to.named = append(to.named, member.User)
			}
		}
	}
	own := nextcloud.Mention(r.Owner)
	if !notifies && refusal != nil && len(to.mentions) == 0 {
		return audience{}, refusal
	} else if !notifies {
		to.mentions = append(to.mentions, own)
	}
	if !slices.Equal(to.mentions, []string{own}) {
		owner, _ := g.Member(r.Owner)
		to.from = owner.DisplayName
	}
	return to, nil
}

// everyone is @all, or else each member by name: where the bot may not write that, or someone has refused.
// In a room with too many to name, @all comes before a refusal.
func (r Rights) everyone(g rooms.Group, f scheduler.Firing) (mentions []string) {
	refused := false
	for _, m := range g.Members {
		if r.Refusal(m.User, f) != nil {
			refused = true
		} else if m.User != r.Bot && !IsCrowd(string(m.User)) {
			mentions = append(mentions, nextcloud.Mention(m.User))
		}
	}
	if (!g.OnlyModeratorsMentionAll || g.Moderator) && (!refused || len(mentions) > maxMentions) {
		return []string{"@all"}
	}
	return mentions[:min(len(mentions), maxMentions)]
}

// admitPrivately is admit for a user's own chat with the bot.
func (r Rights) admitPrivately(user nextcloud.UserID, f scheduler.Firing) (audience, *Denial) {
	to := audience{mentions: []string{nextcloud.Mention(user)}, named: []nextcloud.UserID{user}}
	for _, m := range r.Contacts() {
		if m.User == r.Owner {
			to.from = m.DisplayName
		}
	}
	return to, r.Person(user, f)
}
