package wording

import (
	"time"

	"tickler/bot/internal/locale"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// ProblemText is the cause of a problem in a file and how to fix it, escaped for Talk.
func ProblemText(p scheduler.Problem) Text { return problemText{p} }

type problemText struct{ problem scheduler.Problem }

func (p problemText) render(v Voice) string {
	// A time stays in the job's zone, so that it reads as the file has it.
	stamp := func(t time.Time) string {
		v.Now = v.Now.In(t.Location())
		return v.Stamp(t)
	}
	// The whole sentence is escaped, because its examples have Markdown's signs too.
	return nextcloud.Escape(p.problem.Translate(locale.Get(v.Language).Catalogue().Sentence, stamp))
}
