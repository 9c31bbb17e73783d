package accounts

import (
	"context"
	"testing"
	"testing/synctest"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

// cachingMount shows a user's files for as long as it is told to.
type cachingMount struct{ shows bool }

func (*cachingMount) Of(user nextcloud.UserID) string { return "Users/" + string(user) + "/tickler" }

func (m *cachingMount) HasFiles(context.Context, nextcloud.UserID) (bool, error) { return m.shows, nil }

func TestAFolderIsNotSetAsideWhileAMountStillShowsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := standin.New(standin.Options{})
		client, err := nextcloud.New(server.AddUser(standin.User{ID: "bot"}), server.Transport())
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"Users/ann/tickler/config/CRON.md", "Users/ann/tickler.owner"} {
			if err := server.WriteFile("bot", name, nil); err != nil {
				t.Fatal(err)
			}
		}
		for _, shows := range []bool{true, false} {
			_, err := Files{Client: client, Folders: &cachingMount{shows}}.setAside(t.Context(), "ann")
			if _, marked := server.ReadFile("bot", "Users/ann/tickler.owner"); (err != nil) != shows || marked != shows {
				t.Errorf("the mount shows it: %t; the error is %v; the mark is there: %t", shows, err, marked)
			}
		}
	})
}
