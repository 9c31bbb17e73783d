package database

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"
)

// JSON stores the value behind V in one column, as an argument or a scan target.
type JSON[T any] struct{ V *T }

// Value implements driver.Valuer.
func (j JSON[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(j.V)
	return string(text), err
}

// Scan implements sql.Scanner.
func (j JSON[T]) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("a JSON column holds %T", column)
	}
	return json.Unmarshal([]byte(text), j.V)
}

// Time stores the time behind V as Unix milliseconds, with 0 for the zero time.
type Time struct{ V *time.Time }

// Value implements driver.Valuer.
func (t Time) Value() (driver.Value, error) {
	if t.V.IsZero() {
		return int64(0), nil
	}
	return t.V.UnixMilli(), nil
}

// Scan implements sql.Scanner.
func (t Time) Scan(column any) error {
	millis, ok := column.(int64)
	if !ok {
		return fmt.Errorf("a time column holds %T", column)
	}
	*t.V = time.Time{}
	if millis != 0 {
		*t.V = time.UnixMilli(millis)
	}
	return nil
}
