package nextcloud_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tickler/nextcloud"
)

const limit = 1 << 20

var never time.Time

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func is(t testing.TB, what string, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s: got %v, want %v", what, err, want)
	}
}

// refused checks for an error of a call that surely did nothing.
func refused(t testing.TB, what string, err, want error) {
	t.Helper()
	is(t, what, err, want)
	if nextcloud.MayHaveActed(err) {
		t.Errorf("%s: %v may have acted", what, err)
	}
}

func errOf[T any](_ T, err error) error { return err }

func errOfPair[A, B any](_ A, _ B, err error) error { return err }

// addLine is an idempotent change.
func addLine(line string) func(nextcloud.File) ([]byte, error) {
	return func(f nextcloud.File) ([]byte, error) {
		if strings.Contains("\n"+string(f.Content), "\n"+line+"\n") {
			return nil, nil
		}
		return append(f.Content, line+"\n"...), nil
	}
}

func add(t testing.TB, files nextcloud.Files, path, line string) error {
	return errOf(files.Update(t.Context(), path, limit, addLine(line)))
}

func content(t testing.TB, files nextcloud.Files, path string) string {
	return string(must(files.Read(t.Context(), path, limit)).Content)
}

// watch runs Watch until the test ends.
func watch(t testing.TB, files nextcloud.Files, dir, file string) <-chan string {
	children, done := make(chan string, 1000), make(chan error)
	go func() { done <- files.Watch(t.Context(), dir, file, func(child string) { children <- child }) }()
	t.Cleanup(func() { is(t, "Watch", <-done, context.Canceled) })
	return children
}

// await skips other children until it gets the one wanted.
func await(t *testing.T, children <-chan string, want string, timeout time.Duration) {
	t.Helper()
	for timeout := time.After(timeout); ; {
		select {
		case child := <-children:
			if child == want {
				return
			}
		case <-timeout:
			t.Fatalf("no change of %q was reported", want)
		}
	}
}
