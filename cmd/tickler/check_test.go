package main

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tickler/scheduler"
)

func TestCheckPrintsWhatTheDocsShow(t *testing.T) {
	page, err := os.ReadFile("../../docs/cron-md.md")
	if err != nil {
		t.Fatal(err)
	}
	file := regexp.MustCompile("(?s)````markdown\n(.*?)````").FindSubmatch(page)
	runs := regexp.MustCompile("(?s)```console\n\\$ tickler check (.*?)\n(.*?)```").FindAllSubmatch(page, -1)
	if file == nil || len(runs) == 0 {
		t.Fatal("the page has no example")
	}
	t.Chdir(t.TempDir())
	if err := os.WriteFile("CRON.md", file[1], 0o600); err != nil {
		t.Fatal(err)
	}
	for _, run := range runs {
		var got, compact bytes.Buffer
		want := string(run[2])
		if json.Compact(&compact, run[2]) == nil {
			want = compact.String() + "\n"
		}
		cmd := checkCommand()
		cmd.SetArgs(strings.Fields(string(run[1])))
		cmd.SetOut(&got)
		if err := cmd.Execute(); err != nil {
			t.Error(err)
		}
		if diff := cmp.Diff(want, got.String()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestCheckDoesNotReadAHugeFileWhole(t *testing.T) {
	huge := bytes.NewReader(bytes.Repeat([]byte("\n"), 3*scheduler.MaxBytes))
	var out bytes.Buffer
	cmd := checkCommand()
	cmd.SetArgs([]string{"-"})
	cmd.SetIn(huge)
	cmd.SetOut(&out)
	cmd.SetErr(&out)
	if err := cmd.Execute(); err == nil || !strings.Contains(out.String(), "limit of 1 MiB") || huge.Len() < scheduler.MaxBytes {
		t.Errorf("got %v and %q, with %d bytes unread", err, out.String(), huge.Len())
	}
}
