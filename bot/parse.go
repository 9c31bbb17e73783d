package bot

import (
	"cmp"
	"fmt"
	"time"

	"tickler/bot/internal/parse"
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
}

// Parse reads a message as the bot does in chat, with no server. now is in the
// user's zone. history is the user's earlier messages, all taken as sent at now;
// settings among them hold.
func Parse(text string, now time.Time, history ...string) (Parsed, error) {
	at := parse.Situation{Now: now, Language: parse.English}
	var memory parse.Memory
	var req parse.Request
	for _, earlier := range history {
		req, memory = parse.Understand(earlier, at, memory)
		at.Language = cmp.Or(req.Set.Language, req.Language, at.Language)
		at.DefaultTime = cmp.Or(req.Set.DefaultTime, at.DefaultTime)
		if req.Set.Zone != "" {
			zone, err := rule.LoadZone(req.Set.Zone)
			if err != nil {
				return Parsed{}, fmt.Errorf("the zone set in the history: %w", err)
			}
			at.Now = now.In(zone)
		}
	}
	req, _ = parse.Understand(text, at, memory)
	return parsed(req, at, now.Location())
}

func parsed(req parse.Request, at parse.Situation, shownIn *time.Location) (Parsed, error) {
	p := Parsed{
		Action: string(req.Action), Title: orNull(req.Title), Recurrence: orNull(req.Recurrence), Priority: orNull(req.Priority),
		Note: orNull(req.Note), Mode: orNull(req.Mode), Target: orNull(req.Target),
	}
	if req.Action != parse.Change {
		p.Title = cmp.Or(p.Title, orNull(req.Ref.Words))
	}
	var first time.Time
	if !req.Schedule.Equal(rule.Schedule{}) {
		r, err := rule.New(req.Schedule, at.Now.Location(), at.Now)
		if err != nil {
			return Parsed{}, fmt.Errorf("the schedule that was read: %w", err)
		}
		for _, t := range r.Upcoming(at.Now, 5) {
			first, p.Next = cmp.Or(first, t.In(at.Now.Location())), append(p.Next, t.In(shownIn))
		}
	}
	switch q := req.Question; {
	case q != nil && req.Action != parse.Task:
		p.Missing = orNull(q.About)
		if !q.Date.IsZero() {
			p.Date = orNull(q.Date.String())
		}
		voice := wording.Voice{Language: cmp.Or(req.Language, at.Language), TwelveHour: req.TwelveHour, Now: at.Now}
		p.Output = voice.Question(*q)
	case req.Action == parse.Notify:
		p.Output = req.JSON(at.Now)
	case req.Action == parse.Remind || req.Action == parse.Schedule || req.Action == parse.Task:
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
