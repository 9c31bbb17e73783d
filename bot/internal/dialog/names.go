package dialog

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/token"
	"tickler/bot/internal/rooms"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// This file turns the names that people say into users, and back.

// Option is a person or a room that a question offers.
type Option struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// called returns the people whom a name may mean: by id, or by some words of their display name.
// Case and accents do not count, except to tell several apart.
func called(name string, people []nextcloud.Participant) []nextcloud.Participant {
	words := token.Split(name)
	if len(words) == 0 {
		return nil
	}
	found := only(people, func(p nextcloud.Participant) bool {
		return strings.EqualFold(name, string(p.User)) || hasWords(p, words, func(a, b token.Token) bool { return a.Key == b.Key })
	})
	found = narrowed(found, func(p nextcloud.Participant) bool { return hasAccents(p, words) })
	return narrowed(found, func(p nextcloud.Participant) bool {
		return len(words) > 1 && len(token.Split(p.DisplayName)) == len(words)
	})
}

func hasWords(p nextcloud.Participant, words []token.Token, same func(said, own token.Token) bool) bool {
	own := token.Split(p.DisplayName)
	return !slices.ContainsFunc(words, func(w token.Token) bool {
		return w.Key == "" || !slices.ContainsFunc(own, func(t token.Token) bool { return same(w, t) })
	})
}

// hasAccents reports whether a display name has each word that was typed with accents just so.
func hasAccents(p nextcloud.Participant, words []token.Token) bool {
	accented := only(words, func(w token.Token) bool { return w.Marks.Accented() })
	return hasWords(p, accented, func(said, own token.Token) bool { return said.Key == own.Key && said.Marks == own.Marks })
}

// narrowed returns those that fit, or all if none does.
func narrowed[T any](all []T, fits func(T) bool) []T {
	if some := only(all, fits); len(some) > 0 {
		return some
	}
	return all
}

// users leaves out the bot, user groups and teams.
func (s Snapshot) users(members []nextcloud.Participant) []nextcloud.Participant {
	return only(members, func(m nextcloud.Participant) bool { return m.User != s.Rights.Bot && !deliver.IsCrowd(string(m.User)) })
}

// everyoneIn returns the ids of the users whom "everyone" stands for in a group.
func (s Snapshot) everyoneIn(g rooms.Group) (ids []string) {
	for _, m := range s.users(g.Members) {
		ids = append(ids, string(m.User))
	}
	return ids
}

// people are those whom a name is looked for among: a group's members, or in private the speaker's contacts.
func (s Snapshot) people() []nextcloud.Participant {
	if s.InGroup() {
		return s.users(s.Members)
	}
	return s.Rights.Contacts()
}

// Named returns the contacts whom some names may mean.
func (s Snapshot) Named(names []string) (users []nextcloud.UserID) {
	for _, name := range names {
		for _, p := range called(name, s.Rights.Contacts()) {
			users = append(users, p.User)
		}
	}
	return users
}

// surelyCalled returns the people whom words that may be no name at all mean.
func (s Snapshot) surelyCalled(name string) []nextcloud.Participant {
	words := token.Split(name) // "tưới" is a verb, though someone is called Tươi
	return only(called(name, s.people()), func(p nextcloud.Participant) bool { return words[0].Capital || hasAccents(p, words) })
}

// othersAmong returns the words that name someone but the speaker, one for each person.
func (s Snapshot) othersAmong(words []string, speaker nextcloud.UserID) (names []string) {
	seen := []nextcloud.UserID{speaker}
	for _, word := range words {
		people := s.surelyCalled(word)
		if slices.ContainsFunc(people, func(p nextcloud.Participant) bool { return !slices.Contains(seen, p.User) }) {
			names = append(names, word)
		}
		for _, p := range people {
			seen = append(seen, p.User)
		}
	}
	return names
}

// otherPerson returns the name of someone whom a request may be for, though no rule read it so.
func (c *chat) otherPerson(d intent.Draft) string {
	if d.Them != "" {
		return ""
	}
	return cmp.Or(c.world.othersAmong(d.MayBeFor, nextcloud.UserID(c.speaker))...)
}

// withThem gives a request the people whom its "him" or "them" points back to, if that is clear.
func (s Snapshot) withThem(d intent.Draft, speaker nextcloud.UserID) intent.Draft {
	if names := s.othersAmong(d.MayBeFor, speaker); d.Them != "" && (len(names) == 1 && !d.Several || len(names) > 1 && d.Several) {
		d.For.Names, d.Them, d.MayBeFor = names, "", nil
	}
	return d
}

// withNames reads a message, and those that wait for an answer, with the words that may be
// names as names, if there are such people or rooms, or that cannot be looked up.
func (s Snapshot) withNames(m Message, p Pending) (Message, Pending) {
	isNobody := func(name string) bool {
		room, _ := s.Rights.Room(name)
		return len(s.surelyCalled(name)) == 0 && (s.InGroup() || room.Token == "")
	}
	read := func(m Message) Message {
		if guess := m.Meaning.IfNames; guess != nil && (s.InGroup() || !guess.InGroup) && (s.RightsErr != nil && !s.InGroup() || !slices.ContainsFunc(guess.Names, isNobody)) {
			m.Meaning = guess.Meaning
		}
		m.Meaning.Draft = s.withThem(m.Meaning.Draft, m.User)
		return m
	}
	p.Held = slices.Clone(p.Held)
	for i := range p.Held {
		p.Held[i].Said = slices.Clone(p.Held[i].Said)
		p.Held[i].Said[0] = read(p.Held[i].Said[0])
	}
	if m.Exchange = slices.Clone(m.Exchange); m.Exchange != nil {
		m.Exchange[0] = read(m.Exchange[0])
	}
	return read(m), p
}

// meant returns whom a name of a request may mean. A mention means only its id.
func (h Held) meant(name string, among []nextcloud.Participant) []nextcloud.Participant {
	id, chosen := h.Chosen[name]
	if _, isMention := h.mentionedAs(name); !chosen && !isMention {
		return called(name, among)
	}
	found := only(among, func(p nextcloud.Participant) bool { return strings.EqualFold(string(p.User), cmp.Or(id, name)) })
	return narrowed(found, func(p nextcloud.Participant) bool { return string(p.User) == cmp.Or(id, name) })
}

// mentionedAs returns the display name of an id that the request mentions.
func (h Held) mentionedAs(id string) (name string, ok bool) {
	for _, said := range h.Said {
		for _, m := range said.Mentions {
			if m.ID == id {
				return said.Text[m.Start+len("@") : m.End], true
			}
		}
	}
	return "", false
}

// idOf finds one of some people. If it reports false, the reply asks which is meant, or is notFound.
func (c *chat) idOf(name string, among []nextcloud.Participant, notFound wording.Text) (string, bool) {
	switch found := c.held.meant(name, among); {
	case c.world.RightsErr != nil && !c.world.InGroup():
		c.say(wording.CannotLookUp)
	case len(found) == 1:
		return string(found[0].User), true
	case len(found) > 1:
		c.askToChoose(wording.AskWho(wording.Title(name)), name, found)
	case strings.EqualFold(name, string(c.speaker)):
		return string(c.speaker), true
	default:
		c.say(notFound)
	}
	return "", false
}

// reachable turns names into the ids of users whom the speaker may remind, here or in their own chat with
// the bot. If it reports false, the reply says why, or asks which is meant and then carries the request
// out again. The names must be in Reach.Names, with AllGroups if a group is to reach beyond its members.
func (c *chat) reachable(names []string) (ids []string, ok bool) {
	for _, name := range names {
		among, denial := c.world.people(), c.rights().Person
		if len(c.held.meant(name, among)) > 0 && c.world.InGroup() {
			denial = c.rights().Refusal
		} else if elsewhere := c.held.meant(name, c.rights().Contacts()); len(elsewhere) == 1 { // a question would show the others to this group
			among = elsewhere
		}
		id, ok := c.idOf(name, among, unchanged(wording.NoSuchPerson(wording.Title(name))))
		if !ok || !c.granted(denial(nextcloud.UserID(id), scheduler.Firing{})) {
			return nil, false
		}
		ids = withID(ids, id)
	}
	return ids, true
}

func withID(ids []string, id string) []string {
	if slices.Contains(ids, id) {
		return ids
	}
	return append(slices.Clip(ids), id)
}

func unchanged(reason wording.Text) wording.Text {
	return wording.Spaced(reason, wording.NothingWasSet)
}

// granted also says why not.
func (c *chat) granted(d *deliver.Denial) bool {
	if d != nil {
		c.say(c.denied(*d))
	}
	return d == nil
}

func (c *chat) denied(d deliver.Denial) wording.Text {
	switch d.Reason {
	case deliver.MayNotMentionAll:
		return wording.OnlyModeratorsMentionAll
	case deliver.Refused, deliver.Stranger:
		return unchanged(d.Text(c.nameOf(d.Name)))
	}
	return unchanged(d.Text(wording.Title(d.Name)))
}

// askToChoose asks what a name of the request means.
func (c *chat) askToChoose(question wording.Text, name string, among []nextcloud.Participant) {
	options := make([]Option, len(among))
	for i, p := range among {
		options[i] = Option{string(p.User), p.DisplayName}
	}
	c.open(Pending{Kind: AskedToChoose, Held: []Held{c.held}, Name: name, Options: options})
	c.say(question, wording.List{Marker: wording.Numbers, Items: wording.Each(options, func(o Option) wording.Text {
		if namesakes := only(options, func(other Option) bool { return other.Name == o.Name }); len(namesakes) > 1 && name != whichRoom {
			return wording.Aside(wording.Title(o.Name), wording.Title(o.ID))
		}
		return wording.Title(o.Name)
	})})
}

// answerChoice takes an option's number, its name or a mention.
func (c *chat) answerChoice(p Pending) bool {
	m, name := c.message, strings.Trim(c.message.Text, " .!#")
	if len(m.Mentions) == 1 && m.Mentions[0].End-m.Mentions[0].Start >= len(name) {
		name = m.Mentions[0].ID
	}
	options := make([]nextcloud.Participant, len(p.Options))
	for i, o := range p.Options {
		options[i] = nextcloud.Participant{User: nextcloud.UserID(o.ID), DisplayName: o.Name}
	}
	found, number := Held{Said: []Message{m}}.meant(name, options), m.Meaning.Answer.Option
	if d := m.Meaning.Draft; d.Remark == intent.Choice && len(d.Ref.Numbers) == 1 {
		number = d.Ref.Numbers[0]
	} else if d.Remark == intent.Yes && len(options) == 1 {
		number = 1
	}
	if number >= 1 && number <= len(options) {
		found = options[number-1 : number]
	}
	if len(found) != 1 {
		return false
	}
	h := c.closeQuestion().Held[0]
	h.Chosen = maps.Collect(maps.All(h.Chosen))
	h.Chosen[p.Name] = string(found[0].User)
	c.carryOutHeld(h)
	return true
}

// whom names a job's addressees without mentioning them.
func (c *chat) whom(job scheduler.Job) wording.People {
	persons := wording.Each(job.Addressees[:min(len(job.Addressees), 10)], func(id string) wording.Person {
		switch id {
		case deliver.Everyone:
			return wording.Everyone
		case string(c.speaker):
			return wording.You
		}
		return wording.Named(c.nameOf(id))
	})
	return wording.People{Persons: persons, InTurn: job.Rota && len(persons) > 1}
}

func (c *chat) nameOf(id string) wording.Text { return wording.Title(c.displayName(id)) }

// displayName is the id itself for anyone whom the speaker cannot see.
func (c *chat) displayName(id string) string {
	for _, m := range slices.Concat(c.world.Members, c.world.Rights.Contacts()) {
		if string(m.User) == id {
			return m.DisplayName
		}
	}
	mentioned, _ := c.held.mentionedAs(id)
	return cmp.Or(c.world.Owners[scheduler.Owner(id)].Name, mentioned, id)
}

func (c *chat) member(id string) (nextcloud.Participant, bool) {
	return c.here().Member(nextcloud.UserID(id))
}
