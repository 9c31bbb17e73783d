package standin

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tickler/nextcloud"
)

// mention takes no notice of code spans, and counts a final full stop as part of a bare id.
var mention = regexp.MustCompile(`(^|[\s\v\-@.'])@(?:"((?:group|team)/[\w\-@.' /:]+|[\w\-@.' ]+)"|([\w\-@.']+))`)

var placeholder = regexp.MustCompile(`\{([A-Za-z][\w.-]+)\}`)

// render turns a message's mentions into placeholders. They are numbered
// longest id first, and one that was typed is not escaped.
func (s *Server) render(r *room, m *message) {
	var ids []string
	for _, groups := range mention.FindAllStringSubmatch(m.Text, -1) {
		ids = append(ids, groups[2]+groups[3])
	}
	slices.SortFunc(ids, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })

	m.parameters = map[string]nextcloud.Parameter{}
	keys, counts := map[string]string{}, map[string]int{}
	for _, id := range slices.Compact(ids) {
		if p, ok := s.mentioned(r, m.Actor, id); ok {
			kind := p.Type
			if prefix, _, isGroup := strings.Cut(id, "/"); isGroup {
				kind = prefix
			}
			counts[kind]++
			keys[id] = "mention-" + kind + strconv.Itoa(counts[kind])
			m.parameters[keys[id]] = p
		}
	}
	m.rendered = mention.ReplaceAllStringFunc(m.Text, func(match string) string {
		groups := mention.FindStringSubmatch(match)
		if key, ok := keys[groups[2]+groups[3]]; ok {
			return groups[1] + "{" + key + "}"
		}
		return match
	})
}

// mentioned keeps the id as it was typed, whatever its case.
func (s *Server) mentioned(r *room, by nextcloud.Actor, id string) (nextcloud.Parameter, bool) {
	if id == "all" {
		author := r.memberActing(by)
		allowed := !r.onlyModeratorsMentionAll || author != nil && author.moderator
		return nextcloud.Parameter{Type: "call", ID: string(r.token), Name: r.name}, allowed
	}
	if g := r.groups[id]; g != nil {
		return g.Parameter, true
	}
	if kind, name, isGroup := strings.Cut(id, "/"); isGroup { // one that the server does not know
		return nextcloud.Parameter{Type: map[string]string{"group": "user-group", "team": "highlight"}[kind], ID: name, Name: name}, true
	}
	if u := s.findUser(id); u != nil {
		return nextcloud.Parameter{Type: "user", ID: id, Name: u.Name}, true
	}
	return nextcloud.Parameter{}, false
}

// notified lists the members who get a notification with default settings.
func (r *room) notified(m *message) []nextcloud.UserID {
	if m.Silent {
		return nil
	}
	for _, groups := range placeholder.FindAllStringSubmatch(m.rendered, -1) {
		if _, known := m.parameters[groups[1]]; !known {
			return nil // the server finds such a notification invalid
		}
	}
	parent := r.message(m.ReplyTo)
	var users []nextcloud.UserID
	for _, member := range r.members {
		meant := r.kind == nextcloud.OneToOne || parent != nil && member.is(parent.Actor)
		for _, p := range m.parameters {
			meant = meant || p.Type == "call" || p.Type == "user" && p.ID == string(member.ID)
			for _, g := range r.groups { // a group that is not in the room notifies nobody
				meant = meant || g.Parameter == p && slices.Contains(g.users, member.ID)
			}
		}
		if meant && !member.is(m.Actor) && !r.shutsOut(member) {
			users = append(users, member.ID)
		}
	}
	return users
}
