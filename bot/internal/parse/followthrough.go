package parse

import (
	"cmp"
	"strings"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/token"
)

// takeFollowThrough takes what an option or a command says of waiting for "done" or for a reply.
func (r *parser) takeFollowThrough(ft *intent.FollowThrough, p phrase, now time.Time) {
	for _, f := range p.facts {
		switch f.Tag {
		case tagEach:
			ft.Each = true
		case tagUnlessReplied:
			ft.UnlessReplied = true
		case tagTellsNot:
			ft.TellsNot = true
		case tagReplaces:
			ft.Replaces = true
		case tagToldSpeaker:
			ft.TellSpeaker = true
		case tagTold:
			ft.Tell = append(ft.Tell, cmp.Or(r.tokens[f.From].ID, token.Unquote(strings.TrimPrefix(r.captured(f), "@"))))
		}
	}
	if p.tells() {
		if by := r.specOf(now, p); !by.IsZero() {
			ft.Deadline = new(by)
		}
	}
}

func (p phrase) tells() bool { return p.has(tagTold) || p.has(tagToldSpeaker) }

// isIdleCondition says that the words of an option are not about this reminder. They stay in the title, and are asked about.
func (o *request) isIdleCondition(p phrase, d *intent.Draft) bool {
	switch {
	case p.has(tagUnlessReplied):
		return !o.quoted
	case p.has(tagOthers) && !d.For.HasOthers() && d.Them == "":
		return true
	case !p.tells():
		return false
	}
	// In "remind me at 5: if I haven't finished, tell Bob", they are all the subject that there is.
	var read []span
	for _, other := range o.phrases {
		if other.kind() != tagPlain && other.kind() != tagTopic {
			read = append(read, other.span)
		}
	}
	for _, left := range without(o.body, read) {
		if !o.isBlank(o.trimStart(left, o.rules.opening)) {
			return false
		}
	}
	return !o.quoted
}
