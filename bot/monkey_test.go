package bot

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

var conversations = flag.Uint64("conversations", 3, "how many random conversations to hold")

// monkeyTalk is said in any order. Its X becomes a secret in private, and an open word in the group.
var monkeyTalk = strings.Split(`remind me in 2 minutes to X|remind me every day at 10:20 and 5pm to X|remind me tomorrow to X|`+
	`remind me to X|remind me in 3 minutes|X|remind me in 1 minute to X until I say done|email me in 2 minutes to X|`+
	`remind everyone every 5 minutes to X|remind @bob at 11am to X|remind @bob to X|remind me about this at 5pm|remind me about 1 at 4pm|`+
	`remind me about it|remind me|yes|no|ok|1|2|3pm|tomorrow|Berlin|list|tasks|what's on today?|history|settings|file|undo|undo|`+
	`cancel|cancel it|cancel 1|cancel 1 and 2|cancel all|cancel all tasks|move it to 6pm|move 1 to Friday|move 2 to every Monday at 9am|`+
	`no, 6am|rename 1 to bake|rename it to roast|just remind me|snooze|snooze 2 minutes|snooze until tomorrow|done|done 1|done 2|skip|skip today|`+
	`skip 1|pause|pause it|pause 1 until Friday|resume|resume 1|ping me|my timezone is Tokyo|my default time is 9am|thanks|🙂|`+
	`cancel today's|cancel the next one|move it to 6pm just this once|pause next week|skip Tuesday and Friday|snooze all|never mind|stop reminding me|`+
	`5 phút nữa nhắc tôi X|hủy|xong|hoãn|dời 1 sang mai`, "|")

func TestAnyConversationIsAnsweredAndKeepsSecrets(t *testing.T) {
	for seed := range *conversations {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) { chatAtRandom(t, rand.New(rand.NewPCG(seed, 1))) })
		})
	}
}

func chatAtRandom(t *testing.T, random *rand.Rand) {
	s := newStage(t)
	defer s.close()
	s.onEmail = s.showEmail
	s.server.OnMessage(s.showPost)
	s.direct([]string{"group", "team", "linh", "bob", botID})
	team := s.rooms["team"]
	s.server.OnMessage(func(m standin.Message) {
		if m.Room == team && strings.Contains(strings.ToLower(m.Text), "secret") {
			t.Errorf("the group was told %q", m.Text)
		}
	})

	var transcript strings.Builder
	for i := range 80 {
		user := []nextcloud.UserID{"linh", "linh", "bob"}[random.IntN(3)]
		where, text, word := "", monkeyTalk[random.IntN(len(monkeyTalk))], "buy secret"
		if random.IntN(3) == 0 {
			where, text, word = " in team", "@tickler "+text, "buy cake"
		}
		if random.IntN(4) == 0 {
			where += " replies"
		}
		line := fmt.Sprintf("%s%s> %s", user, where, strings.ReplaceAll(text, "X", word+string(rune('a'+i%26))))
		s.speak(line)
		shown := s.takeShown()
		transcript.WriteString(line + "\n" + shown)
		if shown == "" || strings.Contains(shown, "not saved") || strings.Contains(shown, "%!") || t.Failed() {
			t.Fatalf("the last message went wrong:\n%s", &transcript)
		}
	}
	t.Log(transcript.String())
}
