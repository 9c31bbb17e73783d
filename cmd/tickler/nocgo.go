//go:build !cgo

package main

// Without cgo the SQLite driver still compiles, then fails at its first query.
// This line stops the build instead, and the compiler prints the reason.
const _ int = "tickler needs cgo for SQLite: install a C compiler and set CGO_ENABLED=1"
