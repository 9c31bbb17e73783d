package parse

import (
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
)

// findOptions finds the words that say how to remind: priority, target and nagging.
func (o *request) findOptions(d *intent.Draft, now time.Time) {
	for _, p := range o.phrases {
		if p.kind() != tagOption || p.has(tagListed) && !d.ForTasks && o.has(tagTime) {
			continue
		}
		if before, _ := o.besideRequest(p.span); p.has(tagNearby) && !before {
			continue
		}
		if o.isLabel(p, d.ForTasks) || o.isIdleCondition(p, d) {
			continue
		}
		if len(o.options) < 16 {
			o.options = append(o.options, p.span)
		}
		o.cuts = append(o.cuts, p.span)
		o.takeFollowThrough(&d.Follow, p, now)
		if o.takeOptions(d, p); d.HasVerb && p.has(tagExecute) {
			d.Target = intent.Both // "remind me at 5 and email me"
		}
	}
}

// takeOptions takes what a verb or an option says into the draft.
func (r *parser) takeOptions(d *intent.Draft, p phrase) {
	for _, f := range p.facts {
		switch f.Tag {
		case grammar.Tag(intent.High), grammar.Tag(intent.Low):
			d.Priority = intent.Priority(f.Tag)
		case grammar.Tag(intent.Email), grammar.Tag(intent.Both):
			d.Target = intent.Target(f.Tag)
		case tagTask:
			d.ForTasks = true
		case tagAgenda:
			d.Mode = intent.ModeAgenda
		case tagNag:
			d.Nag = defaultNag
		case tagOnlyQuiet:
			d.OnlyQuiet = true
		case tagAfterRun:
			d.AfterRun = true
		case tagJSON:
			if d.Fields == nil {
				d.Fields = intent.DefaultFields
			}
		default:
			r.takePerson(d, f)
		}
	}
}
