// Package needscgo makes the compiler say why a build without cgo fails. It
// imports nothing, so no other package's failure can keep it from being compiled.
package needscgo
