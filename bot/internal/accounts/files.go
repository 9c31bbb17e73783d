package accounts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/wait"
	"tickler/nextcloud"
)

// The mark and the folders that are set aside lie beside a user's folder, where its
// share does not reach. Their names are stored.
const (
	markSuffix     = ".owner"
	setAsideSuffix = ".set-aside-"
	maxMarkBytes   = 1 << 10
	// mountTimeout is how long a message waits for a mount to show that a folder has moved.
	mountTimeout = 5 * time.Second
)

// Folders knows where each user's files are.
type Folders interface {
	// Of is the folder that is shared with a user.
	Of(nextcloud.UserID) string
	// HasFiles looks as the rest of the bot does, perhaps through a mount.
	HasFiles(context.Context, nextcloud.UserID) (bool, error)
}

// Files works on the server itself, even if there is a mount: that may be behind.
type Files struct {
	Client  *nextcloud.Client
	Folders Folders
}

func isRefusal(err error) bool {
	return errors.Is(err, nextcloud.ErrForbidden) || errors.Is(err, nextcloud.ErrRejected) || errors.Is(err, nextcloud.ErrForeign)
}

// mark is what a new database must know of a folder's owner. Its JSON keys are stored.
type mark struct {
	// Room is the owner's one-to-one room, if one could be opened.
	Room nextcloud.RoomToken `json:"room"`
	// Seen says that their contact card has shown. Only then does a missing one mean anything.
	Seen bool `json:"card_seen"`
}

// readMark gives the zero mark if there is none that can be decoded.
func (f Files) readMark(ctx context.Context, user nextcloud.UserID) (m mark, err error) {
	file, err := f.Client.Files().Read(ctx, f.Folders.Of(user)+markSuffix, maxMarkBytes)
	if err != nil && !isRefusal(err) && !errors.Is(err, nextcloud.ErrTooLarge) {
		return m, fmt.Errorf("find out whose the folder of %s is: %w", user, err)
	}
	if json.Unmarshal(file.Content, &m) != nil {
		return mark{}, nil
	}
	return m, nil
}

func (f Files) writeMark(ctx context.Context, user nextcloud.UserID, m mark) error {
	_, err := f.Client.Files().Update(ctx, f.Folders.Of(user)+markSuffix, maxMarkBytes, func(nextcloud.File) ([]byte, error) {
		return json.Marshal(m)
	})
	return err
}

// setAside renames a user's folder, if there is one, and returns its new path. The mark goes last.
func (f Files) setAside(ctx context.Context, user nextcloud.UserID) (string, error) {
	folder := f.Folders.Of(user)
	to := folder + setAsideSuffix + time.Now().UTC().Format("2006-01-02-150405")
	err := f.Client.MoveFile(ctx, folder, to)
	if errors.Is(err, nextcloud.ErrNotFound) {
		to = ""
	} else if err != nil {
		return "", err
	}
	var shows bool
	wait.Until(ctx, mountTimeout, func() bool {
		shows, err = f.Folders.HasFiles(ctx, user)
		return !shows || err != nil
	})
	switch {
	case err != nil:
		return to, err
	case shows:
		return to, fmt.Errorf("the mount still shows %s", folder)
	}
	if _, err := f.Client.EraseFile(ctx, folder+markSuffix); !errors.Is(err, nextcloud.ErrNotFound) {
		return to, err
	}
	return to, nil
}

// Erased is a file or folder that is gone for good.
type Erased struct {
	Path   string
	Shares int
}

// Erase deletes a user's folder, those that were set aside, and the mark. What other programs
// keep beside them stays. After an error it still returns what it has deleted.
func (f Files) Erase(ctx context.Context, user nextcloud.UserID) (erased []Erased, err error) {
	parent, folder := path.Split(f.Folders.Of(user))
	parent = strings.TrimSuffix(parent, "/")
	names, err := f.Client.FileNames(ctx, parent)
	if err != nil {
		return nil, err
	}
	// In the order of their names, the folder goes before its mark.
	ours := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return name != folder && name != folder+markSuffix && !strings.HasPrefix(name, folder+setAsideSuffix)
	})
	for _, name := range ours {
		shares, err := f.Client.EraseFile(ctx, parent+"/"+name)
		if err != nil {
			return erased, err
		}
		erased = append(erased, Erased{parent + "/" + name, shares})
	}
	if len(ours) > 0 && len(ours) == len(names) {
		_, err = f.Client.EraseFile(ctx, parent)
	}
	return erased, err
}
