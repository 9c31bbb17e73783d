package standin

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"strings"
	"time"

	"tickler/nextcloud"
)

// User is an account. Name defaults to the id, and Password to a random one in
// the form of an app password.
type User struct {
	ID                          nextcloud.UserID
	Name, Password, Zone, Email string
	// Language is such as "fr" or "de_DE".
	Language string
}

type user struct {
	User
	appPasswords map[string]bool // from logins
	rooms        []*room
	disabled     bool
	welcomed     bool // has the default rooms
	shown        Profile
	home         *node
	quota        int64
	given        []*share
	received     []*share
	sharing      recent
	profileViews recent
	newCalendars recent
}

// AddUser creates an account, or replaces the details of one, and returns what
// a client needs to sign in through Transport.
func (s *Server) AddUser(details User) nextcloud.Account {
	defer s.lock()()
	u := s.users[details.ID]
	if u == nil {
		u = &user{User: User{Password: newAppPassword()}, appPasswords: map[string]bool{}}
		u.home = s.newNode(u, nil, "", true)
		s.users[details.ID] = u
	}
	details.Name = cmp.Or(details.Name, string(details.ID))
	details.Password = cmp.Or(details.Password, u.Password)
	u.User = details
	_ = s.writeThrough(u.home) // a folder that cannot be made fails the first write
	return nextcloud.Account{URL: URL, User: string(u.ID), Password: u.Password}
}

// Account returns what a client needs to sign in as a user.
func (s *Server) Account(id nextcloud.UserID) nextcloud.Account {
	defer s.lock()()
	return nextcloud.Account{URL: URL, User: string(id), Password: s.user(id).Password}
}

// DeleteUser deletes an account with its shares. Its one-to-one rooms become
// former ones, where nobody can post, and its messages lose their author.
func (s *Server) DeleteUser(id nextcloud.UserID) {
	defer s.lock()()
	u := s.user(id)
	for _, r := range s.rooms {
		if r.pair[0] == u || r.pair[1] == u {
			r.kind, r.name, r.readOnly, r.pair = nextcloud.FormerOneToOne, u.Name, true, [2]*user{}
			for _, m := range r.members {
				m.changed = s.now()
			}
		}
		for _, m := range r.messages {
			if m.Actor.Type == nextcloud.Users && m.Actor.ID == id {
				m.Actor = nextcloud.Actor{Type: "deleted_users", ID: "deleted_users"}
			}
		}
		r.leave(u)
	}
	for len(u.given) > 0 {
		u.given[0].end()
	}
	for len(u.received) > 0 {
		u.received[0].end()
	}
	s.dropFromCalendars(u)
	delete(s.users, id)
}

// SetEnabled disables an account, or enables it again. A disabled one cannot sign
// in and has no contact card or profile. Its rooms and shares stay as they are.
func (s *Server) SetEnabled(id nextcloud.UserID, on bool) {
	defer s.lock()()
	s.user(id).disabled = !on
}

// SetAddressBook turns the system address book off or on. Without it nobody has a contact card.
func (s *Server) SetAddressBook(on bool) {
	defer s.lock()()
	s.withoutAddressBook = !on
}

func (s *Server) user(id nextcloud.UserID) *user { return must(s.users[id], id) }

// findUser ignores case, as the server does when it looks for an id.
func (s *Server) findUser(id string) *user {
	if u := s.users[nextcloud.UserID(id)]; u != nil {
		return u
	}
	for _, u := range s.users {
		if strings.EqualFold(string(u.ID), id) {
			return u
		}
	}
	return nil
}

func (u *user) actor() nextcloud.Actor {
	return nextcloud.Actor{Type: nextcloud.Users, ID: u.ID, Name: u.Name}
}

func (s *Server) routeUsers() {
	s.ocs("GET", "/cloud/user", func(c call) (int, any) {
		return http.StatusOK, object{"id": c.user.ID, "displayname": c.user.Name}
	})
	s.ocs("GET", "/cloud/capabilities", s.capabilities)
	s.ocs("GET", "/profile/{user}", s.profile)
	s.ocs("GET", "/hovercard/v1/{user}", s.hovercard)
	s.routes.HandleFunc("PROPFIND /remote.php/dav/principals/users/{user}/", s.principal)
}

func (s *Server) capabilities(call) (int, any) {
	capabilities := object{"core": object{"webdav-root": "remote.php/webdav"}}
	if !s.options.WithoutTalk {
		capabilities["spreed"] = object{"version": "22.0.0", "features": []string{
			"conversation-v4", "chat-reference-id", "chat-replies", "reactions", "silent-send", "markdown-messages",
		}}
	}
	return http.StatusOK, object{"version": object{"string": "32.0.1"}, "capabilities": capabilities}
}

func (s *Server) profile(c call) (int, any) {
	if !c.user.profileViews.allow(s.now(), 30, 2*time.Minute) {
		return http.StatusTooManyRequests, nil
	}
	u := s.findUser(c.PathValue("user"))
	if u == nil || u.disabled {
		return http.StatusNotFound, nil
	}
	return http.StatusOK, object{"userId": u.ID, "displayname": u.Name, "timezone": cmp.Or(u.Zone, "UTC")}
}

func (s *Server) hovercard(c call) (int, any) {
	u := s.users[nextcloud.UserID(c.PathValue("user"))] // here the case matters
	if u == nil || u.disabled || s.withoutAddressBook {
		return http.StatusNotFound, nil
	}
	actions := []object{{"appId": "timezone", "hyperlink": "#"}}
	if u.Email != "" {
		actions = append(actions, object{"appId": "email", "hyperlink": "mailto:" + u.Email})
	}
	return http.StatusOK, object{"userId": u.ID, "displayName": u.Name, "actions": actions}
}

// principal gives the email address and the language, whatever is asked for.
func (s *Server) principal(w http.ResponseWriter, r *http.Request) {
	if asker, status := s.authenticate(r); asker == nil {
		davError(w, status)
		return
	}
	u := s.findUser(r.PathValue("user"))
	if u == nil {
		davError(w, http.StatusNotFound)
		return
	}
	w.WriteHeader(http.StatusMultiStatus)
	_, _ = fmt.Fprintf(w, `<?xml version="1.0"?><d:multistatus xmlns:d="DAV:" xmlns:s="http://sabredav.org/ns" xmlns:nc="http://nextcloud.com/ns">`+
		`<d:response><d:propstat><d:prop><s:email-address>%s</s:email-address><nc:language>%s</nc:language></d:prop></d:propstat></d:response></d:multistatus>`,
		html.EscapeString(u.Email), html.EscapeString(u.Language))
}
