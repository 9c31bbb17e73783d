package cronfile

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tickler/scheduler/internal/problem"
)

// The keys `room` and `target`, which say where a job's runs go.

// maxRoomName is the longest that Talk allows.
const maxRoomName = 255

// parseRoomOrName takes a link for its token, and any other line of text as it is.
func parseRoomOrName(text string) (string, error) {
	isLink := strings.Contains(text, "/call/") || strings.Contains(text, "://")
	if isLink || !utf8.ValidString(text) || utf8.RuneCountInString(text) > maxRoomName || strings.ContainsFunc(text, unicode.IsControl) {
		return parseRoom(text)
	}
	return text, nil
}

func parseRoom(token string) (string, error) {
	if _, last, isLink := strings.Cut(token, "/call/"); isLink {
		token = last[:strings.IndexAny(last+"#", "#?/")]
	}
	if !isPlain(token, "_-") {
		return "", problem.NotRoomToken(problem.Quote(token))
	}
	return token, nil
}

// readTarget reads a list of `surface` or `surface:channel`.
func (j *jobFields) readTarget(v value) error {
	lists, err := listOf(v, func(text string) (string, error) { return text, nil })
	if strings.Trim(strings.Join(lists, ""), ", ") == "" {
		return err
	}
	all := strings.Join(lists, ",")
	if strings.Count(all, ",") >= MaxList {
		return problem.ListTooLong
	}
	j.Talk = false
	var ignored []problem.Text
	for target := range strings.SplitSeq(all, ",") {
		surface, channel, _ := strings.Cut(target, ":")
		switch surface, channel = strings.ToLower(trim(surface)), trim(channel); surface {
		case "talk", "room":
			j.Talk = true
			if channel, err = parseRoom(channel); err != nil {
				return err
			}
			if j.targetRoom == "" {
				j.targetRoom = channel
			} else if channel != "" && channel != j.targetRoom {
				ignored = append(ignored, problem.TargetSecondRoom)
			}
		case "email":
			if j.Email = true; channel != "" {
				ignored = append(ignored, problem.TargetAddress)
			}
		case "both":
			j.Talk, j.Email = true, true
		case "all":
			j.Talk, j.Email, ignored = true, true, append(ignored, problem.TargetNtfyInAll)
		case "none", "":
		default:
			ignored = append(ignored, problem.Quote(surface))
		}
	}
	if len(ignored) == 0 {
		return nil
	}
	ignored = slices.Compact(ignored)
	targets := problem.Or(ignored[:min(len(ignored), 5)]...)
	if j.Talk || j.Email {
		return warning{problem.IgnoredTargets(targets)}
	}
	return problem.NoUsableTarget(targets)
}

func (j *jobFields) writeTarget() string {
	switch {
	case j.Talk && j.Email:
		return `"both"`
	case j.Talk:
		return `"talk"`
	case j.Email:
		return `"email"`
	}
	return `"none"`
}
