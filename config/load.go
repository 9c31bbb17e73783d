package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Load reads the file at path, then lets environ (as from os.Environ) override
// it. An empty path is [DefaultPath], which need not exist. An empty value
// counts as not set.
func Load(path string, environ []string) (Config, error) {
	env := newEnvironment(environ)
	optional := path == ""
	if optional {
		path = DefaultPath(environ)
	}
	file, err := readFile(path, env["HOME"])
	if err != nil && (!optional || !errors.Is(err, fs.ErrNotExist)) {
		return Config{}, err
	}
	if err := env.checkNames(); err != nil {
		return Config{}, err
	}

	c := Config{
		BotDir:  "tickler",
		DataDir: env.folder("XDG_STATE_HOME", ".local/state"),
		Zone:    HostZone(env["TZ"]),
		Emails:  file.emails,
		Log:     Log{Format: LogText},
	}
	for _, s := range settings {
		direct, indirect := env.value(s.variable), env.value(s.variable+"_FILE")
		if direct.isEmpty() && indirect.isEmpty() {
			direct, indirect = file.values[s.key], file.values[s.key+"_file"]
		}
		if err := s.apply(&c, direct, indirect); err != nil {
			return Config{}, err
		}
	}
	if err := c.checkTogether(); err != nil {
		return Config{}, err
	}
	return c, nil
}

// systemPath is where the Debian package and the systemd unit keep the settings.
var systemPath = "/etc/tickler/config.toml"

// DefaultPath is tickler/config.toml in the XDG config folder. Unless environ
// names that folder, /etc/tickler/config.toml stands in for a missing file.
func DefaultPath(environ []string) string {
	env := newEnvironment(environ)
	dir := env.folder("XDG_CONFIG_HOME", ".config")
	own := filepath.Join(dir, "config.toml")
	if dir == "" || env["XDG_CONFIG_HOME"] == "" && !exists(own) && exists(systemPath) {
		return systemPath
	}
	return own
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// apply sets s from v, or from the file that indirect names.
func (s setting) apply(c *Config, v, indirect value) error {
	if !indirect.isEmpty() {
		if !v.isEmpty() {
			return fmt.Errorf("%s and %s are both set: keep one", v.origin, indirect.origin)
		}
		text, err := readSecret(indirect)
		if err != nil {
			return fmt.Errorf("%s: %w", indirect.origin, err)
		}
		v = value{origin: indirect.origin, text: text}
	}
	if v.isEmpty() {
		return nil
	}
	if err := s.set(c, v); err != nil {
		return fmt.Errorf("%s: %w", v.origin, err)
	}
	return nil
}

func (v value) isEmpty() bool { return v.text == "" && v.items == nil }

// readSecret does not name the path, which may be the secret put in the wrong place.
func readSecret(name value) (string, error) {
	var path string
	if err := name.path(&path); err != nil {
		return "", err
	}
	text, err := readText(path)
	if err != nil {
		return "", fmt.Errorf("cannot read the file that it names: %w", err)
	}
	if text = strings.TrimSpace(text); text == "" {
		return "", errors.New("the file that it names is empty")
	}
	return text, nil
}

type environment map[string]string

func newEnvironment(environ []string) environment {
	env := environment{}
	for _, pair := range environ {
		name, text, _ := strings.Cut(pair, "=")
		env[name] = strings.TrimSpace(text)
	}
	return env
}

func (env environment) value(name string) value {
	return value{origin: name, text: env[name], home: env["HOME"]}
}

// folder is tickler's own inside an XDG base folder, or empty.
func (env environment) folder(variable, underHome string) string {
	switch {
	case filepath.IsAbs(env[variable]):
		return filepath.Join(env[variable], "tickler")
	case env["HOME"] != "":
		return filepath.Join(env["HOME"], underHome, "tickler")
	}
	return ""
}

// notSettings matches the tests' variables, and those that Kubernetes makes for a service named tickler.
var notSettings = regexp.MustCompile(`^TICKLER_(TEST_|(\w+_)?(SERVICE_(HOST|PORT)|PORT_\d+_(TCP|UDP)))`)

func (env environment) checkNames() error {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		isOurs := strings.HasPrefix(name, "TICKLER_") || isSetting(strings.TrimSuffix(name, "_FILE"))
		isServicePort := strings.HasSuffix(name, "_PORT") && strings.HasPrefix(env[name], "tcp://")
		if isOurs && !isSetting(name) && !isServicePort && !notSettings.MatchString(name) {
			return fmt.Errorf("%s is not a setting%s", name, suggest(name, func(s setting) string { return s.variable }))
		}
	}
	return nil
}

func isSetting(variable string) bool {
	return slices.ContainsFunc(settings, func(s setting) bool {
		return variable == s.variable || s.kind == secret && variable == s.variable+"_FILE"
	})
}

// suggest offers the setting that name may have meant: one with the same letters at its end or start.
func suggest(name string, nameOf func(setting) string) string {
	letters := strings.NewReplacer("tickler", "", "_", "", "-", "", ".", "", " ", "")
	given := letters.Replace(strings.ToLower(name))
	for _, s := range settings {
		known := letters.Replace(strings.ToLower(nameOf(s)))
		if len(given) > 2 && (strings.HasSuffix(given, known) || strings.HasSuffix(known, given) || strings.HasPrefix(known, given)) {
			return fmt.Sprintf(" (did you mean %s?)", nameOf(s))
		}
	}
	return ""
}
