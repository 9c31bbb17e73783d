package parse

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
)

// role is what became of some words.
type role string

const (
	roleRequest    role = "request"
	roleSchedule   role = "schedule"
	roleOption     role = "option"
	roleTitle      role = "title"
	roleName       role = "name"     // of the reminder that a command is about
	roleLeftover   role = "leftover" // in the title, but like an instruction
	rolePoliteness role = "politeness"
)

// marked is words with their role. Of two that overlap, the later one counts.
type marked struct {
	span
	role role
}

func (r *parser) mark(as role, spans ...span) {
	for _, s := range spans {
		if r.explains && !s.isEmpty() {
			r.marks = append(r.marks, marked{s, as})
		}
	}
}

// markParts takes every cut that is no verb or time for an option: a note, a priority, a start.
func (o *request) markParts() {
	o.mark(roleOption, o.cuts...)
	o.mark(roleOption, span{o.body.to, len(o.tokens)})
	for _, verb := range o.verbs {
		o.mark(roleRequest, verb.span)
	}
	o.mark(roleSchedule, o.timeSpans...)
	o.mark(roleTitle, o.titleSpans...)
}

// roles gives each token exactly one role, in the order of the message.
func (r *parser) roles() (parts []marked) {
	for at := range r.tokens {
		as := rolePoliteness
		for _, p := range r.marks {
			if p.from <= at && at < p.to {
				as = p.role
			}
		}
		if last := len(parts) - 1; last >= 0 && parts[last].role == as {
			parts[last].to++
		} else {
			parts = append(parts, marked{span{at, at + 1}, as})
		}
	}
	return parts
}

// Explain says what became of each word of a message, and which rules read it.
func Explain(text string, at Situation) string {
	at.explains = true
	r := read(new(intent.Message), text, at)
	if r == nil {
		return fmt.Sprintf("The message is not read: it has more than %d characters.\n", maxLength)
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Language: %s", r.Code)
	if !r.clear {
		fmt.Fprint(table, " (not clearly)")
	}
	if fmt.Fprintln(table); r.parts == nil {
		r.explain(table)
	}
	for _, p := range r.parts {
		fmt.Fprintf(table, "\nPart: %q\n", p.words(p.all()))
		p.explain(table)
	}
	_ = table.Flush() // a Builder takes everything
	return out.String()
}

func (r *parser) explain(table io.Writer) {
	fmt.Fprintln(table, "\nWORDS\tBECAME")
	for _, p := range r.roles() {
		fmt.Fprintf(table, "%q\t%s\n", r.words(p.span), p.role)
	}
	fmt.Fprintln(table, "\nRULE\tREAD\tAT")
	for _, p := range append([]phrase{r.command}, r.phrases...) {
		if !p.isEmpty() {
			r.writeSteps(table, r.matcher.Trace(p.rule, p.from))
		}
	}
}

// writeSteps writes each rule below the one that used it, indented.
func (r *parser) writeSteps(out io.Writer, steps []grammar.Step) {
	slices.Reverse(steps) // outer rules first
	slices.SortStableFunc(steps, func(a, b grammar.Step) int { return cmp.Compare(a.From, b.From) })
	var open []grammar.Step
	for _, s := range steps {
		open = slices.DeleteFunc(open, func(outer grammar.Step) bool { return outer.To <= s.From })
		fmt.Fprintf(out, "%s%s\t%q\t%s\n", strings.Repeat("  ", len(open)), s.Rule, r.words(span{s.From, s.To}), s.Where)
		open = append(open, s)
	}
}
