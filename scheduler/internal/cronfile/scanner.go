package cronfile

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2/unstable"

	"tickler/scheduler/internal/problem"
)

// scanner finds the pairs of a block, and keeps an error from spreading past its
// own table. It looks at no byte more than a few times, whatever the input.
type scanner struct {
	text   string // up to the end of the block
	indent string

	list   int     // see document.list
	listed []table // the jobs in that list

	reach   int // how far the last value was followed
	suspect int // a value that failed ran up to here, perhaps across jobs
	nextJob int // the next job header, while in a suspect part
	oneLine int // up to here, values may not span lines

	parser  unstable.Parser
	toml    []byte // the current value, as strict TOML
	scratch []pair
}

// maxPairs bounds the memory that a table of nonsense takes. Its last pair stands
// for all the rest.
const maxPairs = 1000

// table reads t's pairs from an offset, and returns where the next table starts.
//
// A multi-line string may hold a line that looks like a header. But so does one
// that was left open, so a table with any error ends at the first such line.
func (s *scanner) table(t table, start int) (table, int) {
	end, ok := start, false
	if start >= s.suspect {
		if end, ok = s.pairs(s.text, start, t.name == "", false); !ok {
			s.suspect = max(end, s.reach)
		}
	}
	if !ok {
		if s.nextJob < start {
			s.nextJob = nextJobHeader(s.text, start)
		}
		end, _ = s.pairs(s.text[:s.nextJob], start, t.name == "", true)
	}
	t.pairs = slices.Clone(s.scratch)
	return t, end
}

// pairs reads into s.scratch up to the next header. It stops at the first error,
// unless keepGoing is set.
func (s *scanner) pairs(text string, at int, top, keepGoing bool) (end int, ok bool) {
	s.scratch = s.scratch[:0]
	if top {
		s.list, s.listed = 0, nil
	}
	for ; at < len(text); at = nextLine(text, at) {
		// A second opening fence comes with a block that was pasted into this one.
		if _, info := cutFence(text[at:nextLine(text, at)]); endsLine(text, at) || isTOML(info) {
			continue
		}
		if _, isHeader := headerAt(text, at); isHeader {
			break
		}
		within := text
		if at < s.oneLine {
			within = text[:nextLine(text, at)]
		}
		p := keyAt(within, skipBlanks(text, at))
		if top && p.key == "jobs" && p.err == nil && s.list == 0 {
			if end, ok := s.jobList(within, p.valueAt); ok {
				at = end
				continue
			}
			p.err = problem.BadJobList
		}
		if p.err == nil {
			p.value, p.end, p.err = s.value(within, p.valueAt, false)
		}
		if p.err == nil && !endsLine(text, p.end) {
			p.err = problem.TextAfterValue
		}
		if p.err != nil {
			if !keepGoing {
				return at, false
			}
			s.oneLine = max(s.oneLine, min(s.reach, len(text)))
			p.end = p.start + len(trim(text[p.start:nextLine(text, at)]))
		}
		if len(s.scratch) < maxPairs {
			s.scratch = append(s.scratch, p)
		} else {
			last := &s.scratch[maxPairs-1]
			last.end, last.err = p.end, problem.TooManyKeys
		}
		at = max(p.end, p.start)
	}
	return at, true
}

// keyAt reads a pair up to its value. Where there is no `=`, the key is a guess.
func keyAt(text string, at int) pair {
	p := pair{span: span{at, at}, err: problem.NotKeyValue}
	var quote rune
	for i, r := range text[at:] {
		kind := quoteKind(r)
		switch {
		case r != '\n' && quote != 0:
			if kind == quote {
				quote = 0
			}
			continue
		case kind != 0:
			quote = kind
			continue
		case unicode.IsLetter(r) || r == '_' || r == '-' || r == '.' || isBlank(r) || unicode.In(r, unicode.Digit, unicode.Mark):
			continue
		}
		p.spelled = strings.TrimFunc(text[at:at+i], func(r rune) bool { return isBlank(r) || quoteKind(r) != 0 })
		if r == '=' && i > 0 {
			p.valueAt, p.err = skipBlanks(text, at+i+1), nil
		}
		break
	}
	p.key = canonical(p.spelled)
	return p
}

// jobList reads the value of `jobs = [{...}, {...}]`.
func (s *scanner) jobList(text string, start int) (end int, ok bool) {
	if !strings.HasPrefix(text[start:], "[") {
		return 0, false
	}
	var jobs []table
	at := skipToToken(text, start+1)
	for strings.HasPrefix(text[at:], "{") {
		t, ok := s.inlineTable(text, at)
		if !ok {
			return 0, false
		}
		if at = skipToToken(text, t.header.end); strings.HasPrefix(text[at:], ",") {
			t.comma, at = at, skipToToken(text, at+1)
		}
		if jobs = append(jobs, t); t.comma == 0 {
			break
		}
	}
	if !strings.HasPrefix(text[at:], "]") || !endsLine(text, at+1) {
		return 0, false
	}
	s.list, s.listed = start+1, jobs
	return at + 1, true
}

func (s *scanner) inlineTable(text string, start int) (table, bool) {
	t := table{inline: true}
	at := skipToToken(text, start+1)
	for !strings.HasPrefix(text[at:], "}") {
		p := keyAt(text, at)
		if p.err != nil {
			return t, false
		}
		if p.value, p.end, p.err = s.value(text, p.valueAt, true); p.end == 0 {
			return t, false
		}
		t.pairs = append(t.pairs, p)
		if at = skipToToken(text, p.end); strings.HasPrefix(text[at:], ",") {
			at = skipToToken(text, at+1)
		} else if !strings.HasPrefix(text[at:], "}") {
			return t, false
		}
	}
	t.header = span{start, at + 1}
	return t, true
}

// skipToToken skips blanks, comments and line breaks.
func skipToToken(text string, at int) int {
	for at < len(text) && endsLine(text, at) {
		at = nextLine(text, at)
	}
	return skipBlanks(text, at)
}
