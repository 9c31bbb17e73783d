// Package crashtest holds the crash test of the real binary, and no other code.
//
// Users set reminders, warnings, escalations and reminders for each other, edit their messages and their files, and
// have calendars. Meanwhile a proxy makes the bot's requests fail, and the bot is killed again and again, now and then
// to get an old copy of its data folder. Then the faults stop, and an audit compares what was asked for with what the
// server holds. A seed fixes the choices, but not the timing. The short run is part of the tests; this is the long one:
//
//	go test ./cmd/tickler/crashtest -v -timeout 90m -reminders 5120 -kills 200 -life 3s -users 20 -seed 2
//
// It runs on the stand-in, unless these are set:
//
//	TICKLER_TEST_URL    a Nextcloud with Talk
//	TICKLER_TEST_BOT    id:app-password of the bot's account
//	TICKLER_TEST_USERS  the same for two users or more, with commas between
//
// Use accounts made for it: a run leaves its chat behind, and makes up to four of the ten calendars that the bot's
// account may make in an hour. No login fails, for the proxy makes up its 401s.
package crashtest
