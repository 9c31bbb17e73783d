//go:build !cgo

package needscgo

const _ int = "tickler needs cgo for SQLite: install a C compiler and set CGO_ENABLED=1"
