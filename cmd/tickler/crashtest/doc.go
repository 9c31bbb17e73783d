// Package crashtest holds the crash test of the real binary, and no other code.
//
// Users chat, edit their files and save stale copies of them, while a proxy injects faults into the bot's requests and
// the bot is killed again and again, now and then to get an old copy of its data folder. Then the faults stop, and an audit compares
// what was asked for with what the server holds. A seed fixes the choices, but
// not the timing. The short run is part of the tests; this is the long one:
//
//	go test ./cmd/tickler/crashtest -v -timeout 60m -reminders 5100 -kills 200 -users 16 -seed 2
//
// It runs on the stand-in, unless these are set:
//
//	TICKLER_TEST_URL    a Nextcloud with Talk
//	TICKLER_TEST_BOT    id:app-password of the bot's account
//	TICKLER_TEST_USERS  the same for each user, with commas between
//
// Use accounts made for it: a run leaves its chat behind. No login fails, for
// the proxy makes up its 401s.
package crashtest
