package parse

import (
	"slices"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/token"
)

// fieldsAt reads a list of names up to the end of its sentence. It is nil if no
// name is known.
func (r *parser) fieldsAt(from int) (fields []intent.Field, end int) {
	const mostTokens = 200
	name := span{from, from}
	for end = from; end < min(len(r.tokens), from+mostTokens) && !r.endsFields(end); {
		if joint := r.match(r.rules.fieldJoint, end); !joint.isEmpty() {
			fields, name, end = append(fields, r.named(name)...), span{joint.to, joint.to}, joint.to
		} else {
			end++
			name.to = end
		}
	}
	var distinct []intent.Field
	for _, f := range append(fields, r.named(name)...) {
		if !slices.Contains(distinct, f) {
			distinct = append(distinct, f)
		}
	}
	if !slices.ContainsFunc(distinct, func(f intent.Field) bool { return f.Holds != "" }) {
		return nil, from
	}
	return distinct, end
}

func (r *parser) endsFields(at int) bool {
	t, last := r.tokens[at], at == len(r.tokens)-1
	if t.IsSign(".!?") && (last || !r.tokens[at+1].Glued) {
		return true
	}
	p := r.match(r.rules.phrase, at)
	return p.has(tagNote) || p.has(tagRequest) && p.has(tagSpeaker)
}

// named reads one name, or several known ones with only spaces between them.
func (r *parser) named(s span) []intent.Field {
	for !s.isEmpty() && r.tokens[s.from].Kind == token.Sign && r.tokens[s.from].Key != "_" {
		s.from++
	}
	if s = r.trimEnd(s, r.rules.closing); s.isEmpty() {
		return nil
	}
	for r.tokens[s.to-1].Kind == token.Sign && r.tokens[s.to-1].Key != "_" {
		s.to--
	}
	if r.tokens[s.from].Kind == token.Quote {
		inner := r.parser(token.Unquote(r.words(span{s.from, s.from + 1})))
		return inner.named(inner.all())
	}
	var known []intent.Field
	for at := s.from; at < s.to; {
		p := r.match(r.rules.field, at)
		if p.isEmpty() || p.to > s.to || at > s.from && r.tokens[at].Glued {
			return []intent.Field{{Name: tidy(r.words(s))}}
		}
		known, at = append(known, intent.Field{Name: tidy(r.words(p.span)), Holds: string(p.kind())}), p.to
	}
	return known
}
