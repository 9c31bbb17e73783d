package demo

import (
	"bufio"
	"context"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"tickler/nextcloud"
)

func TestRenderUndoesEscapes(t *testing.T) {
	for _, text := range []string{"plain", `@all @"bob" **loud** _a_ ~~b~~ \ \* {actor}`, "# 1. `code` [a](b) <b> &amp;", "- a\n> b | c"} {
		if got := render(nextcloud.Escape(text)); got != text {
			t.Errorf("%q shows as %q", text, got)
		}
	}
	got := render("@\"mai tran\" **Reminder:** `a\\*` [the \\[file\\]](http://x/1)")
	if want := "@mai tran Reminder: `a\\*` the [file] (http://x/1)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestChatFileAndEmailUntilInterrupted(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	in, keyboard := io.Pipe()
	defer keyboard.Close()
	display, out := io.Pipe()
	ctx, interrupt := context.WithTimeout(t.Context(), time.Minute)
	defer interrupt()
	go func() { out.CloseWithError(Run(ctx, time.UTC, in, out)) }()

	lines := bufio.NewScanner(display)
	var seen strings.Builder
	await := func(pattern string) string {
		t.Helper()
		for wanted := regexp.MustCompile(pattern); !wanted.MatchString(seen.String()); {
			if !lines.Scan() {
				t.Fatalf("%v before %q, in\n%s", lines.Err(), pattern, &seen)
			}
			seen.WriteString(lines.Text() + "\n")
		}
		return regexp.MustCompile(pattern).FindString(seen.String())
	}

	path := await(`/.*/CRON\.md`)
	go func() { _, _ = io.WriteString(keyboard, "email me in 1 second to stretch\n") }()
	await(`email +To: you@example.org\n +Subject: .*Stretch`)

	// The file's own example, with the # taken away.
	content, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(path, regexp.MustCompile(`(?m)^# (\[\[|\w+ = )`).ReplaceAll(content, []byte("$1")), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	await(`Drink some water`)

	interrupt()
	if _, err := io.Copy(io.Discard, display); err != nil {
		t.Error(err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
