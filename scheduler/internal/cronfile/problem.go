package cronfile

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/aquilax/truncate"

	"tickler/scheduler/internal/problem"
	"tickler/scheduler/rule"
	"tickler/scheduler/textfile"
)

// maxQuote is how many characters of a line are quoted.
const maxQuote = 80

// Problem is something wrong in a file, with its cause and how to fix it.
type Problem struct {
	Line int    `json:"line"`
	Job  string `json:"job"`
	// Quote is the start of that line, for an editor that shows no numbers. Only WithQuotes sets it.
	Quote string `json:"quote,omitempty"`
	// Message is in English.
	Message string `json:"message"`
	// Warning says that no job is kept from running.
	Warning bool `json:"warning,omitempty"`
	// Detail is Message as a code and arguments, for Translate. A stored problem may have none.
	Detail problem.Text `json:"detail,omitempty"`
}

// NewProblem returns the problem that an error describes.
func NewProblem(line int, job string, err error) Problem {
	detail := problem.Of(err)
	if key := keyOf(err); key != "" {
		detail = problem.InKey(problem.Words(key), detail)
	}
	return Problem{Line: line, Job: job, Message: detail.Error(), Warning: isWarning(err), Detail: detail}
}

// SortByLine keeps the order of the problems of one line.
func SortByLine(problems []Problem) {
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
}

// WithQuotes returns the problems of a file, each with its Quote.
func WithQuotes(problems []Problem, content []byte) []Problem {
	if len(problems) == 0 {
		return nil
	}
	text, _, _ := textfile.Decode(content) // what cannot be read is not quoted
	lines := strings.Split(withoutLoneCR(strings.ToValidUTF8(text, "?"))+"\n", "\n")
	problems = slices.Clone(problems)
	for i, p := range problems {
		if p.Line < 1 || p.Line >= len(lines) {
			continue
		}
		quote := trim(lines[p.Line-1])
		if quote == jobHeader { // every job has this line
			quote = trim(quote + " " + trim(lines[p.Line]))
		}
		problems[i].Quote = truncate.Truncate(quote, maxQuote, "…", truncate.PositionEnd)
	}
	return problems
}

// Translate returns Message in another language. sentence fills in the entry of
// that language's problems.json that has the code as its id, and formatTime writes
// an argument that is a time. If sentence fails, or there is no Detail, the result
// is Message itself.
func (p Problem) Translate(sentence func(code string, args map[string]string) (string, error), formatTime func(time.Time) string) string {
	message, err := problem.Language{Sentence: sentence, Time: formatTime}.Render(p.Detail)
	if err != nil {
		return p.Message
	}
	return message
}

// errorAt is an error at an offset of the text.
type errorAt struct {
	at  int
	err error
}

func isFatal(e errorAt) bool { return !isWarning(e.err) }

// warning marks an error that stops no job.
type warning struct{ error }

func (w warning) Unwrap() error { return w.error }

func isWarning(err error) bool {
	_, is := errors.AsType[warning](err)
	return is
}

// keyError is an error in the value of a key.
type keyError struct {
	key string
	err error
}

func (e keyError) Error() string { return e.key + ": " + e.err.Error() }
func (e keyError) Unwrap() error { return e.err }

// keyOf returns the key that an error is about, if there is one.
func keyOf(err error) string {
	if e, ok := errors.AsType[*rule.Error](err); ok {
		return e.Key
	}
	e, _ := errors.AsType[keyError](err)
	return e.key
}
