package bot

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/wording"
)

var (
	monday = time.Date(2027, 3, 1, 10, 0, 0, 0, time.UTC)
	quoted = regexp.MustCompile(`"([^"]+)"|„([^“]+)“|“([^”]+)”|« ?([^»]+?) ?»`)
)

// askedBy has a request that leads to each question whose sentence suggests answers.
var askedBy = map[string]string{
	"AskWhichMonth":   "remind me on lunar 03/05 at 9am to call Ann",
	"AskWhichRegion":  "every weekday at 9am fetch the post, except public holidays",
	"ExampleCalendar": "7h sáng 5/4 nhắc tôi đi giỗ",
	"ExampleClock":    "remind me tomorrow to call Ann",
	"ExampleDay":      "remind me next week at 9am to call Ann",
	"ExampleOption":   "remind me tomorrow at 6 to call Ann",
	"ExampleTime":     "remind me to call Ann",
	"ExampleTitle":    "remind me at 5pm",
}

// notToType are the sentences that quote something else: a page of Talk's settings, the start of a message.
var notToType = []string{"EnableWebhook", "AskForYou"}

// suggestions are the phrases that a language quotes, by the sentence or file that has them.
func suggestions(t *testing.T, l *locale.Language) map[string][]string {
	const name, place = "Ann", "Berlin"
	texts := map[string]string{}
	for _, s := range wording.Sentences() {
		values := map[string]string{}
		for _, placeholder := range s.Placeholders {
			values[placeholder] = name
		}
		values["Place"], values["Bot"] = place, ""
		if _, counts := values[locale.Count]; counts {
			values[locale.Count] = "2"
		}
		var err error
		if texts[s.ID], err = l.Catalogue().Sentence(s.ID, values); err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range []string{"CRON.md", "TODO.md"} {
		texts[file] = regexp.MustCompile("(?m)^    .*|`.*?`").ReplaceAllString(page(t, "config/locales/"+string(l.Code)+"/"+file), "")
	}
	phrases := map[string][]string{}
	for id, text := range texts {
		for _, match := range quoted.FindAllStringSubmatch(plainSpaces(text), -1) {
			if phrase := strings.Join(match[1:], ""); phrase != name && phrase != place && !slices.Contains(notToType, id) {
				phrases[id] = append(phrases[id], phrase)
			}
		}
	}
	return phrases
}

// meaning says in short what a phrase does, or else why it does not work.
func meaning(t *testing.T, code locale.Code, id, phrase string) (string, error) {
	p := preview(monday, code)
	if request, isAnswer := askedBy[id]; isAnswer {
		if p.Say(dialog.Message{Text: request}); p.State.Pending.Kind == "" {
			t.Fatalf("%q raises no question", request)
		}
		p.World.Person.Language = code
		if d := p.Say(dialog.Message{Text: phrase}); d.Edit == nil {
			return "", fmt.Errorf("it is no answer: %s", replyOf(d))
		}
		return "answer", nil
	}
	if id == "StartNoted" {
		p.Say(dialog.Message{Text: "the meeting started at 9:55"})
	}
	d := p.Say(dialog.Message{Text: phrase})
	switch r := d.Request; {
	case d.Voice.Language != code:
		return "", fmt.Errorf("it is taken for %s", d.Voice.Language)
	case id == "AskIfDone" && r.Action == intent.Done, r.Agrees, r.Remark == intent.No, r.Drops:
		return yesOrNo, nil
	case r.Action == intent.Other, r.Action == intent.Ask, r.Leftover != "", r.Set.UnknownZone != "":
		return "", fmt.Errorf("the answer is: %s", replyOf(d))
	case r.Action == intent.Remind, r.Action == intent.Schedule:
		if d.Edit == nil && !r.For.HasOthers() {
			return "", fmt.Errorf("it sets nothing: %s", replyOf(d))
		}
		return fmt.Sprintf("reminder (others %t, tell %t)", r.For.HasOthers(), r.Follow.NamesSomeone()), nil
	case r.Action == intent.Settings:
		return fmt.Sprintf("settings (zone %t, snooze %t, calendar %v, refuse %t, accept %t)",
			r.Set.Zone != "", r.Set.Snooze != nil, r.Set.ShowInCalendar, r.Set.Refuses, r.Set.Accepts), nil
	default:
		return fmt.Sprintf("%s (tasks %t)", r.Action, r.Ref.Tasks), nil
	}
}

const yesOrNo = "yes or no"

// meanings are those of each sentence's phrases. Not every language quotes its yes and no.
func meanings(t *testing.T, l *locale.Language) map[string][]string {
	all := map[string][]string{}
	for id, phrases := range suggestions(t, l) {
		found := map[string]bool{}
		for _, phrase := range phrases {
			if does, err := meaning(t, l.Code, id, phrase); err != nil {
				t.Errorf("%s: %s suggests %q, but %v", l.Code, id, phrase, err)
			} else if does != yesOrNo {
				found[does] = true
			}
		}
		all[id] = slices.Sorted(maps.Keys(found))
	}
	return all
}

func TestWhatTheBotTellsUsersToTypeWorks(t *testing.T) {
	english := meanings(t, locale.Get(locale.English))
	if len(english["Help"]) < 10 {
		t.Fatalf("help shows only %q", english["Help"])
	}
	for _, l := range locale.All() {
		translated := meanings(t, l)
		if !slices.Equal(translated["Help"], english["Help"]) {
			t.Errorf("%s: help shows %q, want %q", l.Code, translated["Help"], english["Help"])
		}
		for id, found := range translated {
			for _, does := range found {
				if len(english[id]) > 0 && !slices.Contains(english[id], does) {
					t.Errorf("%s: %s suggests %s, but in English only %q", l.Code, id, does, english[id])
				}
			}
		}
	}
}

func TestHelpAndAChangeOfLanguageAlwaysWork(t *testing.T) {
	type answer struct {
		language locale.Code
		text     wording.Text
	}
	phrases := map[string]answer{
		"help": {"en", wording.Help}, "English please": {"en", wording.LanguageSet}, "speak Spanish": {"es", wording.LanguageSet},
		"Hilfe": {"de", wording.Help}, "Sprich Deutsch": {"de", wording.LanguageSet}, "auf Französisch bitte": {"fr", wording.LanguageSet},
		"aide": {"fr", wording.Help}, "parle français": {"fr", wording.LanguageSet}, "réponds en allemand": {"de", wording.LanguageSet},
		"ayuda": {"es", wording.Help}, "en español, por favor": {"es", wording.LanguageSet}, "habla francés": {"fr", wording.LanguageSet},
		"trợ giúp": {"vi", wording.Help}, "nói tiếng Việt": {"vi", wording.LanguageSet}, "nói tiếng Đức": {"de", wording.LanguageSet},
	}
	const two = "every day at 9am take the pill, and every day at 8pm take the pill again"
	for _, saved := range locale.All() {
		for _, before := range []struct {
			noZone   bool
			messages []string
		}{
			{}, {noZone: true, messages: []string{"remind me tomorrow at 9am to call Ann"}},
			{messages: []string{askedBy["ExampleTime"]}}, {messages: []string{askedBy["ExampleTitle"]}}, {messages: []string{askedBy["AskWhichRegion"]}},
			{messages: []string{"add a task"}}, {messages: []string{two, "cancel all"}}, {messages: []string{two, "cancel the pill"}},
		} {
			for phrase, want := range phrases {
				p := preview(monday, saved.Code)
				if before.noZone {
					p.World.Settings.Zone = ""
				}
				for _, text := range before.messages {
					p.Say(dialog.Message{Text: text})
				}
				if len(before.messages) > 0 && p.State.Pending.Kind == "" {
					t.Fatalf("%q raises no question", before.messages)
				}
				p.World.Person.Language = saved.Code
				got := replyOf(p.Say(dialog.Message{Text: phrase}))
				if !strings.Contains(got, plainSpaces(wording.Voice{Language: want.language}.Render(want.text))) {
					t.Errorf("with %s saved, after %q, %q got: %s", saved.Code, before.messages, phrase, got)
				}
			}
		}
	}
}
