package standin

import "tickler/nextcloud"

// This file has the JSON of rooms and messages.

// rights returns Talk's numbers for a role and a set of permissions.
func (m *member) rights() (role, permissions int) {
	if m.moderator {
		return 1, 254
	}
	return 3, 118 + 128*bit(m.mayPost())
}

func (r *room) wire(viewer *member) object {
	role, permissions := viewer.rights()
	w := object{
		"token": r.token, "type": r.kind, "name": r.name, "displayName": r.name,
		"participantType": role, "permissions": permissions,
		"readOnly": bit(r.readOnly), "lobbyState": bit(r.lobby), "mentionPermissions": bit(r.onlyModeratorsMentionAll),
		"lastActivity": r.last.Time.Unix(), "lastReadMessage": viewer.lastRead,
	}
	if r.kind == nextcloud.OneToOne {
		other := r.pair[bit(r.pair[0] == viewer.user)]
		w["name"], w["displayName"] = other.ID, other.Name
	}
	if !r.last.expired && !r.shutsOut(viewer) {
		w["lastMessage"] = r.last.wire()
	}
	return w
}

func (r *room) wireWithParent(m *message) object {
	w := m.wire()
	if parent := r.message(m.ReplyTo); parent != nil && parent.expired {
		w["parent"] = object{"id": parent.ID, "deleted": true}
	} else if parent != nil {
		w["parent"] = parent.wire()
	}
	if r.message(m.root()).startsThread {
		w["isThread"] = true
	}
	return w
}

func (m *message) wire() object {
	w := object{
		"id": m.ID, "token": m.Room, "timestamp": m.Time.Unix(),
		"actorType": m.Actor.Type, "actorId": m.Actor.ID, "actorDisplayName": m.Actor.Name,
		"message": m.rendered, "messageParameters": []object{}, // PHP's empty object
		"messageType": nextcloud.Comment, "systemMessage": m.System, "referenceId": m.Reference, "threadId": m.root(),
	}
	if len(m.parameters) > 0 {
		parameters := object{}
		for key, p := range m.parameters {
			parameters[key] = object{"type": p.Type, "id": p.ID, "name": p.Name}
		}
		w["messageParameters"] = parameters
	}
	if m.System != "" {
		w["messageType"] = nextcloud.System
	}
	if m.Deleted {
		w["messageType"], w["deleted"] = nextcloud.Deleted, true
	}
	if m.editor != "" {
		w["lastEditActorType"], w["lastEditActorId"] = nextcloud.Users, m.editor
	}
	return w
}
