package dialog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/rooms"
	"tickler/nextcloud"
	"tickler/scheduler"
)

func groupOf(name string, members ...string) rooms.Group {
	g := rooms.Group{Room: nextcloud.Room{Token: nextcloud.RoomToken(strings.ToLower(strings.Fields(name)[0]) + "1"), Type: nextcloud.Group, DisplayName: name, MayPost: true}}
	for _, m := range members {
		id, _, _ := strings.Cut(strings.ToLower(m), " ")
		g.Members = append(g.Members, nextcloud.Participant{User: nextcloud.UserID(id), DisplayName: m, MayPost: true})
	}
	return g
}

// office is the speaker's one-to-one room, with ann's jobs. Ben is in New York.
func office(speaker nextcloud.UserID, jobs ...scheduler.Job) *scene {
	s := private(jobs...)
	newYork, _ := time.LoadLocation("America/New_York")
	s.speaker, s.world.Zones = speaker, map[nextcloud.UserID]*time.Location{"ben": newYork}
	s.world.Rights = deliver.Rights{Owner: speaker, Groups: []rooms.Group{
		groupOf("Ops", "Ann", "Ben", "Cy Young", "Zoé", "Mai Trần", "Minh", "Tươi", "Bill", "Sam Hill", "Max Sam"),
		groupOf("Kế toán", "Ann", "Ben"), groupOf("Web Shop team", "Ann", "Ben"),
	}}
	return s
}

// reach shows whom the saved jobs are for and where they come, and what the speaker refuses. With no write, it is what is said.
func reach(d dialog.Decision) string {
	var words []string
	for _, edit := range slices.DeleteFunc([]*scheduler.Edit{d.Edit, d.OthersEdit}, func(e *scheduler.Edit) bool { return e == nil }) {
		if refuse := edit.Settings.Refuse; refuse != nil {
			words = append(words, fmt.Sprint("refuse", *refuse))
		}
		for _, change := range edit.Changes {
			switch job := change.New; {
			case job == nil:
				words = append(words, "cancel")
			case job.Room != room:
				words = append(words, fmt.Sprint(job.Text, job.Addressees, job.Room))
			default:
				words = append(words, fmt.Sprint(job.Text, job.Addressees))
			}
		}
	}
	if words == nil {
		words = sentences(d.Reply...)
	}
	return strings.Join(words, " ")
}

// eachSays plays each of some phrasings, one a line, in a scene of its own.
func eachSays(t *testing.T, newScene func() *scene, wants map[string]string) {
	t.Helper()
	for want, texts := range wants {
		for text := range strings.Lines(strings.TrimSpace(texts)) {
			if text = strings.TrimSpace(text); reach(newScene().say(text)) != want {
				t.Errorf("%q: got %s, want %s", text, reach(newScene().say(text)), want)
			}
		}
	}
}

func TestWhomARequestIsFor(t *testing.T) {
	eachSays(t, func() *scene { return office("ann") }, map[string]string{
		"Call[ben]": `
			remind Ben at 2pm to call
			remind ben to call at 2pm
			at 2pm remind BEN to call
			can you please remind Ben tomorrow at 9am to call?
			remind @ben at 2pm to call
			remind Ben at 2pm: call
			send Ben a reminder at 2pm to call
			send ben a reminder to call at 2pm
			set a reminder for Ben at 2pm to call
			send a reminder to ben tomorrow at 9am to call
			nudge Ben at 2pm to call
			give Ben a shove at 2pm to call
			get onto ben at 2pm to call
			Ben needs a nudge at 2pm to call
			don't let Ben forget to call at 2pm`,
		"Ben is slow, call[ben]":            "Ben is slow, chase him at 2pm to call",
		"Ben's off, call[ben]":              "Ben's off, give him a nudge at 2pm to call",
		"Ben and Cy are slow, call[ben cy]": "Ben and Cy are slow, remind them at 2pm to call",
		"Ben and I are slow, call[ben ann]": "Ben and I are slow, ping us both at 2pm to call",
		"AskForYou":                         "Ben has to call at 2pm",
		"SetAnyway":                         "remind him at 2pm to call\nBen and Cy are slow, remind him at 2pm to call\nBen's sister is slow, remind her at 2pm to call",
		"Lunch with Ben[]":                  "lunch with Ben at 2pm",
		"Call[cy]": `
			remind Cy Young at 2pm to call
			remind cy young to call at 2pm
			remind Young at 2pm to call`,
		"Call[zoé]":             "remind zoe at 2pm to call",
		"Call[mai]":             "remind mai tran at 2pm to call\nremind Mai at 2pm to call",
		"He is on call[ben]":    "at 2pm remind Ben he is on call",
		"Call[ben cy]":          "remind Ben and Cy at 2pm to call\nremind ben and cy to call at 2pm\nremind @ben & Cy at 2pm to call\nremind ben, cy to call at 2pm",
		"Call[ben cy mai]":      "remind Ben, Cy and Mai Tran at 2pm to call\nremind ben, cy, and mai at 2pm to call",
		"Call[ben ann]":         "remind me and Ben at 2pm to call\nremind ben and me at 2pm to call",
		"Call[ben]ops1":         "remind Ben in #ops at 2pm to call\nremind Ben in the Ops room at 2pm to call",
		"Call[]ops1":            "remind me in #ops at 2pm to call",
		"Call[all]web1":         "remind the Web Shop team at 2pm to call\nremind #web-shop-team at 2pm to call\nremind the shop channel at 2pm to call",
		"AskWho":                "remind Sam at 2pm to call\nnhắc anh Sam 14h gọi khách",
		"AskWhichRoom":          "remind everyone at 2pm to call\nremind the team at 2pm to call",
		"Bill payment[]":        "remind bill payment at 2pm",
		"Tell Ben the news[]":   "remind me at 2pm to tell Ben the news",
		"Dentist[]":             "remind me, Dentist at 2pm",
		"Post it in #ops[]":     "remind me at 2pm to post it in #ops",
		"Add Ben to the call[]": "add Ben to the call tomorrow at 2pm",
		"Call[all]ops1": `
			remind the Ops room at 2pm to call
			remind the ops channel to call at 2pm
			remind #ops at 2pm to call
			remind #OPS to call at 2pm
			remind Ops at 2pm to call
			remind ops room at 2pm to call
			remind the Ops team at 2pm to call
			remind our ops group chat at 2pm to call
			remind the room Ops at 2pm to call
			remind the "Ops" room at 2pm to call
			remind everyone in Ops at 2pm to call
			remind everyone in the ops room to call at 2pm
			remind everybody in #ops at 2pm to call
			in #ops, remind everyone at 2pm to call
			set a reminder for the Ops room at 2pm to call
			post a reminder in #ops at 2pm to call
			post in #ops at 2pm: call`,
		"Gọi khách[ben]": `
			nhắc Ben 14h gọi khách
			nhắc ben 14h gọi khách
			14h nhắc ben gọi khách
			14h nhắc Ben gọi khách giúp mình nhé
			nhắc thằng ben gọi khách lúc 14h
			nhắc anh Ben 2h chiều gọi khách
			nhắc anh ben 14h gọi khách
			nhắc chú Ben 14h gọi khách nha
			nhắc giúp mình sếp Ben 14h gọi khách
			nhắc bạn @ben 14h gọi khách`,
		"Goi khach[ben]":     "nhac thang ben 14h goi khach\n2h chieu nhac ben goi khach",
		"Họp[ben]":           "nhắc Ben họp lúc 14h\n14h nhắc ben họp",
		"Gọi khách[mai]":     "nhắc chị Mai 14h gọi khách\nnhắc chị Mai Trần 14h gọi khách\nnhắc Mai Tran gọi khách lúc 14h",
		"Gọi khách[minh]":    "nhắc thằng Minh 14h gọi khách\nnhắc Minh 14h gọi khách",
		"Gọi khách[ben cy]":  "nhắc Ben và Cy 14h gọi khách\nnhắc anh ben với chị cy 14h gọi khách",
		"Gọi khách[ben ann]": "nhắc tôi và Ben 14h gọi khách",
		"Gọi khách[]":        "nhắc mình 14h gọi khách\nnhắc em mai 14h gọi khách",
		"Goi khach[]":        "nhac minh 14h goi khach",
		"Tưới cây[]":         "nhắc tưới cây 14h",
		"Gọi khách[all]ops1": `
			nhắc nhóm Ops 14h gọi khách
			nhắc nhóm ops 14h gọi khách
			14h nhắc cả nhóm Ops gọi khách
			nhắc #ops 14h gọi khách
			nhắc mọi người trong nhóm Ops 14h gọi khách
			nhắc vào nhóm ops 14h gọi khách`,
		"Gọi khách[all]kế1":          "nhắc phòng kế toán 14h gọi khách\nnhắc nhóm Kế toán 14h gọi khách\nnhắc bên phòng Kế Toán gọi khách lúc 14h",
		"NoSuchPerson NothingWasSet": "remind Priya at 2pm to call\nremind Ben and Priya at 2pm to call\nnhắc chị Lan 14h gọi khách",
		"NoSuchRoom NothingWasSet":   "remind #board at 2pm to call\nremind the Board room at 2pm to call",
	})
}

func TestTheAnswerToWhichPerson(t *testing.T) {
	for answer, want := range map[string]string{"1": "Call[sam]", "the second one": "Call[max]", "Sam Hill": "Call[sam]", "max": "Call[max]", "never mind": "Dropped"} {
		s := office("ann")
		s.say("remind Sam at 2pm to call")
		if got := reach(s.say(answer)); got != want {
			t.Errorf("%q: got %s, want %s", answer, got, want)
		}
	}
}

func TestTheirTime(t *testing.T) {
	for _, text := range []string{
		"remind Ben tomorrow at 9am his time to call", "remind Ben to call tomorrow at 9am his time", "remind ben tomorrow at 9am in his timezone to call",
		"remind Ben tomorrow 9am their local time to call", "remind me tomorrow at 9am Ben's time to call", "remind Ben tomorrow at 9am, local time for him, to call",
		"nhắc Ben 9h sáng mai giờ của anh ấy gọi khách", "9h sáng mai theo giờ bên đó nhắc Ben gọi khách", "nhac ben 9h sang mai theo gio cua Ben goi khach",
	} {
		d := office("ann").say(text)
		if d.Edit == nil {
			t.Errorf("%q: got %s", text, outcome(d))
		} else if job := d.Edit.Changes[0].New; job.Schedule.Zone != "America/New_York" || job.Schedule.Cron[0] != "0 9 2 3 *" || len(strings.Fields(job.Text)) > 2 {
			t.Errorf("%q: got %+v", text, *job)
		}
	}
	if got, want := outcome(office("ann").say("remind Cy tomorrow at 9am his time to call")), "- | detail"; !strings.HasSuffix(got, want) {
		t.Errorf("with no known zone: got %s, want a question", got)
	}
}

var status = edited(daily("Post the status", 16), func(j *scheduler.Job) { j.Name, j.Room, j.Addressees = "s", "ops1", []string{"ben", "bill"} })

// justListed has the job be "it".
func justListed(speaker nextcloud.UserID, job scheduler.Job) func() *scene {
	return func() *scene {
		s := office(speaker, job)
		s.say("list")
		return s
	}
}

func TestChangingTheAddressees(t *testing.T) {
	eachSays(t, justListed("ann", status), map[string]string{
		"Post the status[ben bill cy]ops1": `
			add Cy to it
			add cy to it please
			add Cy Young to the status reminder
			can you add @cy to the status one
			add Cy to 1
			add Cy too
			include Cy
			also remind Cy
			remind Cy too
			remind cy about it as well
			Cy too
			and Cy
			oh and cy as well
			cc Cy
			loop in Cy
			put Cy on the status reminder too, thanks
			Cy should get it too
			same for Cy
			thêm Cy vào
			thêm cả Cy vào nhé
			thêm cy vào lời nhắc status
			nhắc cả Cy nữa
			nhắc thêm anh Cy
			cả Cy nữa nhé
			Cy nữa
			cho Cy vào số 1
			them cy vao nhe`,
		"Post the status[bill]ops1": `
			take Ben off it
			take ben off the status reminder
			take Ben off
			remove Ben from it
			remove ben from the status
			remove Ben
			drop Ben from 1
			leave Ben out of it
			stop reminding Ben about the status
			don't remind Ben anymore
			Ben doesn't need it
			take Ben off it, he has left
			bỏ Ben ra
			bỏ anh Ben ra khỏi lời nhắc status
			xóa ben khỏi số 1
			đừng nhắc Ben nữa
			không cần nhắc Ben đâu
			Ben thì khỏi nhé
			bo ben ra nhe`,
		"Post the status[bill cy]ops1": `
			I meant Cy, not Ben
			sorry, i meant cy not ben
			Cy, not Ben
			oops, not Ben but Cy
			no, not Ben, I meant Cy
			it's for Cy, not for Ben
			that should be Cy instead of Ben
			remind Cy instead of Ben
			replace Ben with Cy
			swap ben for cy
			wrong person, Cy not Ben
			the status is for Cy, not Ben
			à nhầm, Cy chứ không phải Ben
			nhầm rồi, nhắc Cy chứ ko phải Ben nhé
			không phải Ben mà là Cy
			thay Ben bằng Cy
			nhắc Cy thay vì Ben
			a nham, cy chu khong phai ben`,
		"Post the status[bill mai]ops1": "à nhầm, Mai chứ không phải Ben\nI meant Mai, not Ben",
		"Post the status[cy]ops1": `
			I meant Cy
			sorry, it's for Cy
			remind Cy instead
			send it to Cy instead
			reassign it to Cy
			change it to cy
			ý tôi là Cy
			đổi sang Cy nhé
			Cy mới đúng`,
		"Post the status[ben bill ann]ops1": "add me to it\nme too\nthêm tôi vào",
		"Post the status[all]ops1":          "add everyone to it",
		"NotAnAddressee":                    "take Cy off it",
		"NotInThatRoom NothingWasSet":       "add Priya to it",
		"AskCancelForNobody":                "take Ben and Bill off it",
		"LeftoverInCommand":                 "take Ben off it tomorrow",
		"Post the status[ben bill]ops1":     "add a note: in short",
		"TaskAdded TaskTime":                "add Bill to my tasks",
	})
	eachSays(t, justListed("ann", daily("Call", 16)), map[string]string{
		"Call[ann cy]": "add Cy to it",
		"Call[cy]":     "I meant Cy, not me",
	})
	eachSays(t, justListed("ben", status), map[string]string{"NotYours": "add Cy to it\ntake Bill off it\nI meant Cy\nmove it to 5pm"})
}

func TestAnAddresseesSay(t *testing.T) {
	forAll := edited(status, func(j *scheduler.Job) { j.Addressees = []string{"all"} })
	eachSays(t, justListed("ben", forAll), map[string]string{
		"refuse[ann/s ann/Post the status]": `
			stop reminding me about the status
			stop reminding me
			cancel the status
			take me off the status reminder
			remove me from it
			unsubscribe
			unsubscribe me from the status
			opt me out
			count me out
			leave me out of the status one
			leave the status reminder
			I don't need the status reminder
			that's not for me
			đừng nhắc tôi nữa
			đừng nhắc tôi vụ status nữa
			bỏ tôi ra khỏi lời nhắc status
			cho mình ra khỏi số 1
			rời khỏi lời nhắc status
			tôi không tham gia nữa`,
		"refuse[ann/s/2027-03-01T16:00:00Z/2027-03-01T16:00:00Z]": `
			skip today
			skip it
			skip the status for me today, I'm off sick
			skip today's status just for me
			don't remind me today
			no status for me today
			cancel today's status
			bỏ qua hôm nay
			hôm nay đừng nhắc tôi
			bỏ qua status hôm nay cho riêng tôi`,
		"refuse[ann/s/2027-03-01T16:00:00Z/2027-03-04T16:00:00Z]": "pause the status until Friday",
		"refuse[ann]": `
			I don't want any more reminders from Ann
			i dont want reminders from ann anymore
			no reminders from Ann
			no more reminders from Ann please
			stop all reminders from Ann
			stop sending me reminders from @ann
			don't send me Ann's reminders
			block Ann
			block reminders set by Ann
			mute ann
			don't let Ann remind me
			stop Ann from sending me reminders
			I don't want Ann to set reminders for me
			opt me out of all reminders from Ann, it's too much
			no more reminders from her
			không nhận lời nhắc từ Ann
			tôi không muốn nhận lời nhắc của chị Ann nữa
			đừng gửi cho tôi lời nhắc nào từ Ann nữa nhé
			chặn Ann
			chặn lời nhắc của ann
			đừng cho Ann nhắc tôi nữa
			khong nhan loi nhac tu ann nua`,
	})
	eachSays(t, func() *scene {
		s := office("ben", forAll)
		s.world.Settings.Refuse = &[]string{"ann/s", "cy"}
		return s
	}, map[string]string{
		"refuse[ann/s]": `
			accept reminders from Cy
			allow Cy's reminders again
			I want reminders from cy again
			unblock Cy
			let Cy remind me again
			Cy can remind me again
			nhận lại lời nhắc từ Cy
			bỏ chặn Cy
			cho Cy nhắc tôi lại`,
		"refuse[cy]": "add me back to the status reminder\nput me back on the status\nrejoin the status\ncho tôi vào lại lời nhắc status",
		"NothingSet": "list",
	})
}

func TestAPrivateListHasOnlyWhatComesToTheSpeaker(t *testing.T) {
	for name, c := range map[string]struct {
		edit  func(*scheduler.Job)
		shown bool
	}{
		"by name":                 {func(*scheduler.Job) {}, true},
		"for everyone":            {func(j *scheduler.Job) { j.Addressees = []string{"all"} }, true},
		"direct":                  {func(j *scheduler.Job) { j.Room, j.Direct = "", true }, true},
		"for others":              {func(j *scheduler.Job) { j.Addressees = []string{"cy"} }, false},
		"for its owner":           {func(j *scheduler.Job) { j.Addressees = nil }, false},
		"direct, for others":      {func(j *scheduler.Job) { j.Direct, j.Addressees = true, []string{"cy", "all"} }, false},
		"only emailed":            {func(j *scheduler.Job) { j.Talk, j.Email = false, true }, false},
		"in the owner's own chat": {func(j *scheduler.Job) { j.Room = "" }, false},
		"in another room":         {func(j *scheduler.Job) { j.Room = "board1" }, false},
		"in the speaker's chat":   {func(j *scheduler.Job) { j.Room = room }, false},
	} {
		if d := office("ben", edited(status, c.edit)).say("list"); (reach(d) != "NothingSet") != c.shown {
			t.Errorf("a job %s: got %q", name, d.Voice.Render(d.Reply[0]))
		}
	}
}

func TestADirectReminderShowsAnAddresseeNobodyElse(t *testing.T) {
	job := edited(status, func(j *scheduler.Job) { j.Direct, j.Rota, j.Addressees = true, true, []string{"zed", "ben"} })
	d := office("ben", job).say("list")
	if got := d.Voice.Render(d.Reply[0]); !strings.Contains(got, "for you; set by Ann)") || strings.Contains(got, "zed") {
		t.Errorf("got %q", got)
	}
}
