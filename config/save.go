package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// SaveAccount puts the URL, user and app password into the config file, which
// it makes if need be and leaves readable by its owner alone. Other settings
// and comments stay.
func SaveAccount(path string, account Nextcloud) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	text, err := readText(path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		text, err = withAccount(text, account)
	}
	if err == nil {
		err = replaceFile(path, text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

var accountKeys = []string{"nextcloud.url", "nextcloud.user", "nextcloud.app_password", "nextcloud.app_password_file"}

func withAccount(text string, account Nextcloud) (string, error) {
	text, _, err := parse(text)
	if err != nil {
		return "", err
	}
	pairs, err := toml.Marshal(struct {
		URL         string `toml:"url"`
		User        string `toml:"user"`
		AppPassword string `toml:"app_password"`
	}{account.URL, account.User, account.AppPassword.Reveal()})
	if err != nil {
		return "", err
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	lineEnd := func(at uint32) int { return int(at) + strings.IndexByte(text[at:], '\n') + 1 }

	var out bytes.Buffer
	var parser unstable.Parser
	parser.Reset([]byte(text))
	copied, table := 0, ""
	for parser.NextExpression() {
		switch node := parser.Expression(); {
		case node.Kind != unstable.KeyValue:
			if table = keyOf(node) + "."; table == "nextcloud." {
				end := lineEnd(node.Child().Raw.Offset)
				out.WriteString(text[copied:end] + string(pairs))
				copied, pairs = end, nil
			}
		case slices.Contains(accountKeys, table+keyOf(node)):
			out.WriteString(text[copied : strings.LastIndexByte(text[:node.Raw.Offset], '\n')+1])
			copied = lineEnd(node.Raw.Offset + node.Raw.Length)
		}
	}
	out.WriteString(text[copied:])
	if pairs != nil {
		out.WriteString("\n[nextcloud]\n" + string(pairs))
	}
	if text, _, err = parse(strings.TrimLeft(out.String(), "\n")); err != nil {
		return "", errors.New("move the nextcloud settings under a [nextcloud] line, so that the account can be added")
	}
	return text, nil
}

func keyOf(node *unstable.Node) string {
	var parts []string
	for key := node.Key(); key.Next(); {
		parts = append(parts, string(key.Node().Data))
	}
	return strings.Join(parts, ".")
}

// replaceFile leaves the old file or the whole new one, with mode 0600.
func replaceFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".config-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.WriteString(text)
	if old, missing := os.Stat(path); missing == nil && os.Geteuid() == 0 {
		// After `sudo tickler login`, the service's user must still be able to read it.
		owner := old.Sys().(*syscall.Stat_t)
		err = errors.Join(err, temp.Chown(int(owner.Uid), int(owner.Gid)))
	}
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
