package bot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/turn"
	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

// Parsed is what the bot makes of a message. Its JSON is a line of
// `tickler parse --jsonl`, with null for what does not apply.
type Parsed struct {
	Action string `json:"action"`
	// Title is the subject. In a change it is the new one; in another command, the words that name a reminder.
	Title      *string `json:"title"`
	Recurrence *string `json:"recurrence"`
	Priority   *string `json:"priority"`
	Note       *string `json:"note"`
	Mode       *string `json:"mode"`
	Target     *string `json:"target"`
	// Next holds the first five firings at most.
	Next []time.Time `json:"next"`
	// Missing is what the one question is about: "datetime" or "title".
	Missing *string `json:"missing"`
	// Date is set where one day is certain and only the time is missing.
	Date *string `json:"date"`
	// Output is the JSON answer, or the question if something is missing.
	Output string `json:"output"`
	// Language is the code of the one in which the bot answers: the message's, where that is clear.
	Language string `json:"language"`
	// Parts are the requests of a message that has several. The fields above are then those
	// of the first that lacks something, or else of the first, and Output has a line for each.
	Parts []Parsed `json:"parts,omitempty"`
}

// Parse reads a message as the bot does in chat, with no server. now is in the
// user's zone. history is the user's earlier messages, all taken as sent at now;
// settings among them hold.
func Parse(text string, now time.Time, history ...string) (Parsed, error) {
	d := previewAfter(history, now).Say(dialog.Message{Text: text})
	if len(d.Parts) < 2 {
		return parsed(d, now.Location())
	}
	parts, lines := make([]Parsed, len(d.Parts)), make([]string, len(d.Parts))
	for i, req := range d.Parts {
		var err error
		d.Request = req
		if parts[i], err = parsed(d, now.Location()); err != nil {
			return Parsed{}, err
		}
		lines[i] = parts[i].Output
	}
	whole := parts[max(slices.IndexFunc(parts, func(p Parsed) bool { return p.Missing != nil }), 0)]
	whole.Parts, whole.Output = parts, strings.Join(lines, "\n")
	return whole, nil
}

// Explain says in words how Parse reads a message: what became of each word, which
// grammar rules read it, and what the bot would answer.
func Explain(text string, now time.Time, history ...string) string {
	preview := previewAfter(history, now)
	reading, d := preview.Explain(text), preview.Say(dialog.Message{Text: text})
	result := fmt.Sprintf("%s\nAction: %s\n", reading, d.Request.Action)
	if q := d.Request.Question; q != nil {
		result += fmt.Sprintf("Asks for: %s (%s)\n", q.About, cmp.Or(string(q.Reason), "missing"))
	}
	d.Voice.Plain = true
	return result + "Reply: " + cmp.Or(d.Voice.Render(wording.Lines(d.Reply...)), "none in words") + "\n"
}

func previewAfter(history []string, now time.Time) *turn.Preview {
	preview := turn.NewPreview(now)
	for _, earlier := range history {
		preview.Say(dialog.Message{Text: earlier})
	}
	return preview
}

func parsed(d dialog.Decision, shownIn *time.Location) (Parsed, error) {
	req, voice := d.Request, d.Voice
	voice.Plain = true
	p := Parsed{
		Action: string(req.Action), Title: orNull(req.Title), Recurrence: orNull(req.Recurrence), Priority: orNull(req.Priority),
		Note: orNull(req.Note), Mode: orNull(req.Mode), Target: orNull(req.Target), Language: string(cmp.Or(voice.Language, locale.English)),
	}
	if req.Action != intent.Change {
		p.Title = cmp.Or(p.Title, orNull(req.Ref.Name.Text))
	}
	var first time.Time
	if !req.Schedule.Equal(rule.Schedule{}) {
		r, err := rule.New(req.Schedule, voice.Now.Location(), voice.Now)
		if err != nil {
			return Parsed{}, fmt.Errorf("the schedule that was read: %w", err)
		}
		for _, t := range r.Upcoming(voice.Now, 5) {
			first, p.Next = cmp.Or(first, t.In(voice.Now.Location())), append(p.Next, t.In(shownIn))
		}
	}
	switch q := req.Question; {
	case q != nil && req.Action != intent.Task:
		p.Missing = orNull(q.About)
		if !q.Date.IsZero() {
			p.Date = orNull(q.Date.String())
		}
		p.Output = voice.Render(wording.Question(*q))
	case req.Action == intent.Notify:
		p.Output = req.JSON(voice.Now)
	case req.Action == intent.Remind || req.Action == intent.Schedule || req.Action == intent.Task:
		p.Output = req.JSON(first)
	default:
		p.Output = fmt.Sprintf(`{"action":%q}`, req.Action)
	}
	return p, nil
}

func orNull[S ~string](s S) *string {
	if s == "" {
		return nil
	}
	return new(string(s))
}
