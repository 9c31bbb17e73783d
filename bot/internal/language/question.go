package language

// Question is the one thing that the bot has to ask.
type Question struct{}

// Field is one key of a JSON answer.
type Field struct{}
