// Package assistant hands a prompt to the operator's command or endpoint, within
// limits on time and output. Its errors are fit for the user and the log: they
// hold no prompt, no answer, no address and no secret.
package assistant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/aquilax/truncate"

	"tickler/config"
)

const (
	defaultTimeout = 5 * time.Minute
	maxAnswer      = 15_000 // characters: even if each needs an escape, a Talk message holds them
	maxOutput      = 1 << 20
)

var errOutputTooLarge = errors.New("the assistant wrote over 1 MiB")

// reasoning is what some models write before their answer. If it has no end, there is no answer.
var reasoning = regexp.MustCompile(`(?s)^\s*<think(?:ing)?>.*?(?:</think(?:ing)?>|$)`)

// Prompt is what to do, and for whom.
type Prompt struct{ Text, User, Room, Zone string }

// Assistant is safe for concurrent use. Its caller limits how many runs go at once.
type Assistant struct {
	backEnd func(context.Context, Prompt) (string, error)
	timeout time.Duration
}

// New returns nil if no back end is set.
func New(settings config.Assistant) *Assistant {
	a := &Assistant{timeout: cmp.Or(settings.Timeout, defaultTimeout)}
	switch {
	case len(settings.Command) > 0:
		a.backEnd = command(settings.Command).run
	case settings.URL != "":
		a.backEnd = endpoint(settings).run
	default:
		return nil
	}
	return a
}

// Run returns the answer: valid UTF-8, never empty, and cut with "…" if it is long.
// If ctx ends first, the error wraps its error.
func (a *Assistant) Run(ctx context.Context, prompt Prompt) (string, error) {
	limited, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	answer, err := a.backEnd(limited, prompt)
	switch {
	case err != nil && ctx.Err() != nil:
		return "", fmt.Errorf("the assistant was interrupted: %w", ctx.Err())
	case err != nil && limited.Err() != nil:
		return "", fmt.Errorf("the assistant gave no answer within %s", a.timeout)
	case err != nil:
		return "", err
	}
	answer = reasoning.ReplaceAllString(answer, "")
	answer = strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(answer, "\x00", ""), "\uFFFD"))
	if answer == "" {
		return "", errors.New("the assistant's answer was empty")
	}
	return truncate.Truncate(answer, maxAnswer, "…", truncate.PositionEnd), nil
}

// Check makes one small real run, for no user and no room.
func (a *Assistant) Check(ctx context.Context) error {
	_, err := a.Run(ctx, Prompt{Text: "This is a connection test. Use no tools, and answer with the one word OK.", Zone: "UTC"})
	return err
}
