package database_test

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"tickler/scheduler/database"
)

const createNotes = `CREATE TABLE notes (text TEXT)`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open makes a database with one table, under a name that a URL would misread.
func open(t *testing.T) (db *sql.DB, path string) {
	path = filepath.Join(t.TempDir(), "a?b#c 100%.db")
	db, err := database.Open(t.Context(), path)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	must(t, database.Migrate(t.Context(), db, "notes", createNotes))
	return db, path
}

func note(t *testing.T, db *sql.DB, text string) error {
	return database.Transact(t.Context(), db, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(t.Context(), `INSERT INTO notes (text) VALUES (?)`, text)
		return err
	})
}

func wantColumn(t *testing.T, db *sql.DB, query string, want ...string) {
	t.Helper()
	got, err := database.Select(t.Context(), db, func(s *string) []any { return []any{s} }, query)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%s: got %q, %v; want %q", query, got, err, want)
	}
}

func TestACommitIsSyncedToDisk(t *testing.T) {
	db, _ := open(t)
	wantColumn(t, db, `PRAGMA synchronous`, "2") // FULL, which no kill can tell from NORMAL
}

func TestAnUpgradeKeepsTheRowsAndRunsEachStepOnce(t *testing.T) {
	db, _ := open(t)
	must(t, note(t, db, "old"))
	for range 2 {
		must(t, database.Migrate(t.Context(), db, "notes", createNotes, `UPDATE notes SET text = text || 'er'`))
	}
	wantColumn(t, db, `SELECT text FROM notes`, "older")
}

func TestAFailedUpgradeLeavesNoTrace(t *testing.T) {
	db, _ := open(t)
	must(t, note(t, db, "old"))
	if database.Migrate(t.Context(), db, "notes", createNotes, `DELETE FROM notes`, `NONSENSE`) == nil {
		t.Error("a bad step passed")
	}
	wantColumn(t, db, `SELECT text FROM notes`, "old")
	must(t, database.Migrate(t.Context(), db, "notes", createNotes))
}

func TestNewerTablesAreRefusedPartByPart(t *testing.T) {
	db, _ := open(t)
	if err := database.Migrate(t.Context(), db, "notes"); !errors.Is(err, database.ErrNewer) {
		t.Errorf("got %v", err)
	}
	must(t, database.Migrate(t.Context(), db, "other", `CREATE TABLE other (n INTEGER)`))
}

func TestDamageIsFoundAtOpening(t *testing.T) {
	const page = 4096
	for name, damage := range map[string]func([]byte) []byte{
		"not a database": func([]byte) []byte { return bytes.Repeat([]byte("junk"), page) },
		"cut short":      func(file []byte) []byte { return file[:len(file)/2] },
		"a page zeroed":  func(file []byte) []byte { clear(file[3*page : 4*page]); return file },
	} {
		t.Run(name, func(t *testing.T) {
			db, path := open(t)
			must(t, note(t, db, string(bytes.Repeat([]byte("x"), 10*page))))
			must(t, db.Close())
			file, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, damage(file), 0o600))
			if _, err := database.Open(t.Context(), path); !errors.Is(err, database.ErrCorrupt) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAPathThatCannotBeOpenedIsNotCorrupt(t *testing.T) {
	if _, err := database.Open(t.Context(), t.TempDir()); err == nil || errors.Is(err, database.ErrCorrupt) {
		t.Errorf("got %v", err)
	}
}

func TestFailedWorkIsRolledBack(t *testing.T) {
	db, _ := open(t)
	cause := errors.New("second thoughts")
	err := database.Transact(t.Context(), db, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(t.Context(), `INSERT INTO notes VALUES ('draft')`)
		return errors.Join(err, cause)
	})
	if !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
	wantColumn(t, db, `SELECT text FROM notes`)
}

func TestAReaderSeesCommitsAndCannotWrite(t *testing.T) {
	db, path := open(t)
	reader, err := database.OpenReadOnly(path)
	must(t, err)
	defer reader.Close()
	must(t, note(t, db, "live"))
	if note(t, reader, "intruding") == nil {
		t.Error("the reader wrote")
	}
	wantColumn(t, reader, `SELECT text FROM notes`, "live")
}

func TestColumnsKeepTheirValues(t *testing.T) {
	db, _ := open(t)
	for _, at := range []time.Time{{}, time.UnixMilli(1803870000123)} {
		words, gotAt, gotWords := []string{"nhắc", `"`}, time.Now(), []string(nil)
		row := db.QueryRowContext(t.Context(), `SELECT ?, ?`, database.Time{V: &at}, database.JSON[[]string]{V: &words})
		must(t, row.Scan(database.Time{V: &gotAt}, database.JSON[[]string]{V: &gotWords}))
		if !gotAt.Equal(at) || !slices.Equal(gotWords, words) {
			t.Errorf("got %v and %q, want %v and %q", gotAt, gotWords, at, words)
		}
	}
	if (database.Time{V: new(time.Time)}).Scan("noon") == nil || (database.JSON[int]{V: new(int)}).Scan(nil) == nil {
		t.Error("a column of the wrong type was taken")
	}
}
