package config

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var account = Nextcloud{URL: "https://example.org", User: "o'brien\" = x", AppPassword: `a\b`}

func TestSaveAccountKeepsTheRest(t *testing.T) {
	const pairs = "url = 'https://example.org'\nuser = \"o'brien\\\" = x\"\napp_password = 'a\\b'\n"
	for before, want := range map[string]string{
		"":                            "[nextcloud]\n" + pairs,
		"# mine\r\nlisten = ':1'":     "# mine\nlisten = ':1'\n\n[nextcloud]\n" + pairs,
		"nextcloud.user = 'old'\n":    "[nextcloud]\n" + pairs,
		"[nextcloud]\nuser = 'old'\n": "[nextcloud]\n" + pairs,
		"[nextcloud] # ours\n# note\n  app_password_file = '/x' # old\n[log]\nlevel = 'warn'\n": "[nextcloud] # ours\n" + pairs + "# note\n[log]\nlevel = 'warn'\n",
	} {
		path := write(t, before)
		if err := os.Chmod(path, 0o644); err != nil {
			t.Fatal(err)
		}
		if err := SaveAccount(path, account); err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(path)
		if diff := cmp.Diff(want, string(got)); diff != "" {
			t.Errorf("%q:\n%s", before, diff)
		}
		if info, err := os.Stat(path); err != nil || info.Mode() != 0o600 {
			t.Errorf("got %v, %v", info.Mode(), err)
		}
		if c := load(t, string(got)); c.Nextcloud != account {
			t.Errorf("it reads back as %+v", c.Nextcloud)
		}
	}
}

func TestSaveAccountLeavesWhatItCannotEdit(t *testing.T) {
	for before, want := range map[string]string{"oops": "line 1", "nextcloud = {user = 'old'}": "under a [nextcloud] line"} {
		path := write(t, before)
		err := SaveAccount(path, account)
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || string(after) != before {
			t.Errorf("%q became %q, with %v", before, after, err)
		}
	}
}

// The sample and the manual name every setting, and the sample's examples are valid.
func TestEverySettingIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	sample, err := os.ReadFile("../deploy/config.toml")
	if err != nil {
		t.Fatal(err)
	}
	load(t, string(sample))
	var filled strings.Builder
	for line := range strings.Lines(string(sample)) {
		if !strings.HasPrefix(line, "# ") {
			filled.WriteString(strings.TrimPrefix(line, "#"))
		}
	}
	f, err := readFile(write(t, filled.String()), "/home/bot")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range settings {
		if !strings.Contains(string(manual), "| `"+s.key+"` | `"+s.variable+"` |") {
			t.Errorf("the manual lacks %s", s.key)
		}
		if err := s.set(new(Config), f.values[s.key]); err != nil || f.values[s.key].isEmpty() {
			t.Errorf("the sample's %s is missing or wrong: %v", s.key, err)
		}
	}
}
