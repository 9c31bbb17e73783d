// Package locales holds the bot's languages as data: a folder for each, named by
// its code, and the grammar that they share. docs/languages.md describes the files.
package locales

import (
	"embed"
	"io/fs"
)

//go:embed */*
var embedded embed.FS

// Files are the folders. To add a language of its own, a program replaces Files
// before it uses any other package of this module.
var Files fs.FS = embedded
