package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tickler/scheduler/textfile"
)

const maxFileBytes = 1 << 20

// file is what the config file says.
type file struct {
	path, home string
	values     map[string]value // by key
	emails     map[string]string
}

func readFile(path, home string) (file, error) {
	text, err := readText(path)
	if err != nil {
		return file{}, fmt.Errorf("%s: %w", path, err)
	}
	_, table, err := parse(text)
	if err != nil {
		return file{}, fmt.Errorf("%s: %w", path, err)
	}
	f := file{path: path, home: home, values: map[string]value{}}
	if err := f.addTable("", table); err != nil {
		return file{}, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// readText leaves the path out of its errors.
func readText(path string) (string, error) {
	f, err := os.Open(path)
	var content []byte
	if err == nil {
		defer f.Close()
		content, err = io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return "", failure.Err
	}
	if len(content) > maxFileBytes {
		return "", errors.New("the file is over 1 MiB")
	}
	text, _, err := textfile.Decode(content)
	return text, err
}

// typography undoes what phones, word processors and web pages do to typed text.
var typography = strings.NewReplacer(
	"“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'",
	"\u00a0", " ", "\u202f", " ", "\u3000", " ", "\u200b", "", "\ufeff", "", "\x1a", "",
)

// parse reads TOML, and also returns the text as it was understood. Typography
// is undone only on a line that cannot be read with it, so a valid value never changes.
func parse(text string) (string, map[string]any, error) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for {
		text = strings.Join(lines, "\n")
		var table map[string]any
		err := toml.Unmarshal([]byte(text), &table)
		syntax, ok := errors.AsType[*toml.DecodeError](err)
		if !ok {
			return text, table, err
		}
		row, _ := syntax.Position()
		row = min(max(row, 1), len(lines))
		fixed := typography.Replace(lines[row-1])
		if fixed == lines[row-1] {
			return "", nil, fmt.Errorf("line %d: %s", row, explain(syntax))
		}
		lines[row-1] = fixed
	}
}

// explain words a syntax error afresh, because the parser's message may quote a secret.
func explain(err *toml.DecodeError) string {
	switch message := err.Error(); {
	case strings.Contains(message, "already"):
		return "this key or table is there twice"
	case strings.Contains(message, "escape"):
		return `a value with a backslash needs 'single quotes'`
	}
	return `this is not TOML: write key = "value", with the quotes, or a [table]`
}

func (f *file) addTable(prefix string, table map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		key := prefix + name
		var err error
		switch inner, isTable := table[name].(map[string]any); {
		case isTable && key == "emails":
			err = f.addEmails(inner)
		case isTable && (len(inner) > 0 || isTableName(key)):
			err = f.addTable(key+".", inner)
		default:
			err = f.addValue(key, table[name])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isTableName(name string) bool {
	return slices.ContainsFunc(settings, func(s setting) bool { return strings.HasPrefix(s.key, name+".") })
}

func (f *file) addValue(key string, raw any) error {
	i := slices.IndexFunc(settings, func(s setting) bool { return key == s.key || s.kind == secret && key == s.key+"_file" })
	if i < 0 {
		if isTableName(key) || key == "emails" {
			return fmt.Errorf("%s must be a table: write [%[1]s] above its keys", key)
		}
		return fmt.Errorf("%s is not a setting%s", key, suggestKey(key))
	}
	v := value{origin: key + " in " + f.path, dir: filepath.Dir(f.path), home: f.home}
	switch raw := raw.(type) {
	case string:
		v.text = strings.TrimSpace(raw)
	case bool:
		v.text = fmt.Sprint(raw)
	case []any:
		if settings[i].kind != list {
			return fmt.Errorf("%s takes one value, not a list", key)
		}
		v.items = make([]string, len(raw))
		for n, item := range raw {
			var ok bool
			if v.items[n], ok = item.(string); !ok {
				return fmt.Errorf("%s: each item needs quotes", key)
			}
		}
	default:
		return fmt.Errorf("%s: the value needs quotes", key)
	}
	f.values[key] = v
	return nil
}

func suggestKey(key string) string {
	table, name, _ := strings.Cut(key, ".")
	if slices.ContainsFunc(settings, func(s setting) bool { return s.key == name }) {
		return fmt.Sprintf(" (move %s above the first table, out of [%s])", name, table)
	}
	return suggest(key, func(s setting) string { return s.key })
}

func (f *file) addEmails(table map[string]any) error {
	f.emails = map[string]string{}
	for _, user := range slices.Sorted(maps.Keys(table)) {
		text, ok := table[user].(string)
		if !ok {
			return fmt.Errorf(`emails.%s: write "user id" = "address", with the quotes`, user)
		}
		address, err := emailAddress(text)
		if err != nil {
			return fmt.Errorf("emails.%s is not an email address (every key below [emails] is a user id)", user)
		}
		f.emails[user] = address
	}
	return nil
}
