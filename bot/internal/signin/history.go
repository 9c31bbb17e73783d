package signin

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/jpillora/backoff"

	"tickler/config"
)

// Nextcloud blocks an address after 11 failures in 30 minutes.
var refusedRetry = &backoff.Backoff{Min: 5 * time.Minute, Max: time.Hour}

// history is what earlier starts learnt. It lives in the data folder, and losing it is harmless.
type history struct {
	WorkedAt  string    `json:"worked_at"` // the URL of the last good sign-in
	Refused   string    `json:"refused,omitzero"`
	Refusals  int       `json:"refusals,omitzero"`
	RefusedAt time.Time `json:"refused_at,omitzero"`

	account config.Nextcloud
	path    string
}

// loadHistory fails if the history cannot be kept, before a sign-in is risked without it.
func loadHistory(c config.Config) (history, error) {
	h := read(c)
	err := os.MkdirAll(c.DataDir, 0o700)
	if err == nil {
		var f *os.File
		if f, err = os.OpenFile(h.path, os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
			err = f.Close()
		}
	}
	if err != nil {
		return h, fmt.Errorf("cannot write to the data folder (TICKLER_DATA_DIR): %w", err)
	}
	return h, nil
}

func read(c config.Config) history {
	h := history{account: c.Nextcloud, path: filepath.Join(c.DataDir, "sign-in.json")}
	content, _ := os.ReadFile(h.path)
	_ = json.Unmarshal(content, &h) // missing or damaged is the same as new
	if h.Refused != h.fingerprint() {
		h.Refused, h.Refusals, h.RefusedAt = "", 0, time.Time{}
	}
	return h
}

// ClearRefusals lets the next start try a password that was refused, and has now worked.
func ClearRefusals(c config.Config) error {
	if h := read(c); h.Refusals > 0 {
		return h.recordSuccess()
	}
	return nil
}

// fingerprint tells accounts apart, and is too short to give a password away.
func (h history) fingerprint() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", h.account.URL, h.account.User, h.account.AppPassword.Reveal()))
	return fmt.Sprintf("%x", sum[:3])
}

func (h history) hasWorked() bool { return h.WorkedAt == h.account.URL }

func (h history) blockedUntil() time.Time {
	if h.Refusals <= 0 || h.RefusedAt.After(time.Now()) { // the clock was set back
		return time.Time{}
	}
	return h.RefusedAt.Add(refusedRetry.ForAttempt(float64(h.Refusals - 1)))
}

func (h history) recordSuccess() error {
	if h.hasWorked() && h.Refusals == 0 {
		return nil // so a full disk does not stop a restart here
	}
	return history{WorkedAt: h.account.URL, path: h.path}.save()
}

func (h history) recordRefusal() error {
	h.Refused, h.Refusals, h.RefusedAt = h.fingerprint(), h.Refusals+1, time.Now()
	return h.save()
}

func (h history) save() error {
	content, err := json.Marshal(h)
	if err != nil {
		return err
	}
	return os.WriteFile(h.path, content, 0o600)
}
