package wording

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"tickler/scheduler/rule"
)

func TestRepeatOfCron(t *testing.T) {
	for _, row := range [][3]string{
		{"0 9 * * *", "every day at 09:00", "hằng ngày lúc 09:00"},
		{"0 9 * * 1-5", "every weekday at 09:00", "từ thứ Hai đến thứ Sáu hằng tuần lúc 09:00"},
		{"0 9 * * 6,0", "every Saturday and Sunday at 09:00", "thứ Bảy và Chủ nhật hằng tuần lúc 09:00"},
		{"0 9 * * 1,3,5", "every Monday, Wednesday and Friday at 09:00", "thứ Hai, thứ Tư và thứ Sáu hằng tuần lúc 09:00"},
		{"0 8,12,16,20 * * *", "every day at 08:00, 12:00, 16:00 and 20:00", "hằng ngày lúc 08:00, 12:00, 16:00 và 20:00"},
		{"45 17 * * *|15 9 * * *", "every day at 09:15 and 17:45", "hằng ngày lúc 09:15 và 17:45"},
		{"0 9 * * 1|0 17 * * 5", "every Monday at 09:00, and every Friday at 17:00", "thứ Hai hằng tuần lúc 09:00, và thứ Sáu hằng tuần lúc 17:00"},
		{"0 9 * * 1|0 9 * * 5", "every Monday and Friday at 09:00", "thứ Hai và thứ Sáu hằng tuần lúc 09:00"},
		{"0 9 * * 1-5|0 9 * * 6,0", "every day at 09:00", "hằng ngày lúc 09:00"},
		{"0 8-11,13-16 * * *", "every hour from 08:00 to 11:00 and from 13:00 to 16:00", "mỗi giờ từ 08:00 đến 11:00 và từ 13:00 đến 16:00"},
		{"* * * * *", "every minute", "mỗi phút"},
		{"*/15 * * * *", "every 15 minutes", "mỗi 15 phút"},
		{"@hourly", "every hour", "mỗi giờ"},
		{"30 * * * *", "every hour at :30", "mỗi giờ vào phút 30"},
		{"*/45 * * * *", "every hour at :00 and :45", "mỗi giờ vào phút 00 và 45"},
		{"0 */2 * * 6,0", "every 2 hours on weekends", "mỗi 2 giờ, thứ Bảy và Chủ nhật hằng tuần"},
		{"0 9-17 * * 1-5", "every hour from 09:00 to 17:00 on weekdays", "mỗi giờ từ 09:00 đến 17:00, từ thứ Hai đến thứ Sáu hằng tuần"},
		{"*/30 9-16 * * 1|0 17 * * 1", "every 30 minutes from 09:00 to 17:00 on Mondays", "mỗi 30 phút từ 09:00 đến 17:00, thứ Hai hằng tuần"},
		{"0 9-18/3 * * *|30 10-16/3 * * *", "every 90 minutes from 09:00 to 18:00", "mỗi 90 phút từ 09:00 đến 18:00"},
		{"0 22-2 * * *", "every hour from 22:00 to 02:00", "mỗi giờ từ 22:00 đến 02:00"},
		{"4-59/5 * * * *", "every 5 minutes, counting from :04", "mỗi 5 phút, tính từ phút 04"},
		{"0 22-3 * * 5", "every hour from 00:00 to 03:00 and at 22:00 and 23:00 on Fridays", "mỗi giờ từ 00:00 đến 03:00 và lúc 22:00 và 23:00, thứ Sáu hằng tuần"},
		{"0 9 1,22 * *", "on the 1st and 22nd of every month at 09:00", "ngày 1 và ngày 22 hằng tháng lúc 09:00"},
		{"0 9 31 * *", "on the 31st of every month (when there is one) at 09:00", "ngày 31 hằng tháng (nếu có) lúc 09:00"},
		{"0 17 L * *", "on the last day of every month at 17:00", "ngày cuối cùng hằng tháng lúc 17:00"},
		{"0 9 * * 2#1,L5", "on the first Tuesday and last Friday of every month at 09:00", "thứ Ba đầu tiên và thứ Sáu cuối cùng hằng tháng lúc 09:00"},
		{"0 9 * 5 0#2", "every year on the second Sunday of May at 09:00", "Chủ nhật lần thứ 2 của tháng 5 hằng năm lúc 09:00"},
		{"0 9 15 3 *", "every year on 15 March at 09:00", "ngày 15/3 hằng năm lúc 09:00"},
		{"0 9 11-14 1,7 *", "every year on the 11th to 14th of January and July at 09:00", "từ ngày 11 đến 14 của tháng 1 và 7 hằng năm lúc 09:00"},
		{"0 9 * 6-9 *", "every day in June, July, August and September at 09:00", "hằng ngày trong tháng 6, 7, 8 và 9 lúc 09:00"},
		{"0 9 13 * 5", "on the 13th of every month and every Friday at 09:00", "ngày 13 hằng tháng và thứ Sáu hằng tuần lúc 09:00"},
		{"0 9 * * 1-4,0", "every Monday, Tuesday, Wednesday, Thursday and Sunday at 09:00", "thứ Hai, thứ Ba, thứ Tư, thứ Năm và Chủ nhật hằng tuần lúc 09:00"},
		{"0 * * 6 *", "every hour in June", "mỗi giờ trong tháng 6"},
		{"0 * * 6 1,3", "every hour on Mondays and Wednesdays in June", "mỗi giờ, thứ Hai và thứ Tư hằng tuần trong tháng 6"},
		{"0 * 1 3 *", "every hour on 1 March", "mỗi giờ, ngày 1/3 hằng năm"},
		{"0 9 29 2 *", "every year on 29 February (in leap years) at 09:00", "ngày 29/2 hằng năm (năm nhuận) lúc 09:00"},
		{"*/7 */5 * * *", `by the cron rule "*/7 */5 * * *"`, `theo lịch cron "*/7 */5 * * *"`},
		{"0 25 * * *", `by the cron rule "0 25 * * *"`, `theo lịch cron "0 25 * * *"`},
	} {
		wantInBoth(t, func(v Voice) string { return v.Repeat(rule.Schedule{Cron: strings.Split(row[0], "|")}) }, row[1], row[2])
	}
}

func TestRepeatOfLunarCron(t *testing.T) {
	for _, row := range [][3]string{
		{"0 8 15 * *", "on the 15th of every lunar month at 08:00", "rằm hằng tháng lúc 08:00"},
		{"0 8 1 * *", "on the 1st of every lunar month at 08:00", "mùng 1 âm lịch hằng tháng lúc 08:00"},
		{"0 8 1,15 * *", "on the 1st and 15th of every lunar month at 08:00", "mùng 1 và rằm hằng tháng lúc 08:00"},
		{"0 8 13-16,23 * *", "on the 13th to 16th and 23rd of every lunar month at 08:00", "từ ngày 13 đến 16 và ngày 23 âm lịch hằng tháng lúc 08:00"},
		{"*/7 */5 1 * *", `by the cron rule "*/7 */5 1 * *" in the lunar calendar`, `theo lịch cron "*/7 */5 1 * *" (âm lịch)`},
		{"0 8 10 3 *", "every year on the 10th of the 3rd lunar month at 08:00", "mùng 10 tháng 3 âm lịch hằng năm lúc 08:00"},
		{"0 8 15 1 *", "every year on the 15th of the 1st lunar month at 08:00", "rằm tháng Giêng âm lịch hằng năm lúc 08:00"},
		{"0 8 L 12 *", "every year on the last day of the 12th lunar month at 08:00", "ngày cuối cùng tháng Chạp âm lịch hằng năm lúc 08:00"},
		{"0 8 * 4,7 *", "every day in the 4th and 7th lunar month at 08:00", "hằng ngày trong tháng 4 và 7 âm lịch lúc 08:00"},
	} {
		wantInBoth(t, func(v Voice) string { return v.Repeat(rule.Schedule{Cron: row[:1], Lunar: true}) }, row[1], row[2])
	}
}

func TestRepeatOfOtherKeys(t *testing.T) {
	const daily = `"cron":["0 9 * * *"],`
	for _, row := range [][3]string{
		{`"every":"90m","start":"2027-03-01T11:30"`, "every 90 minutes", "mỗi 90 phút"},
		{`"every":"1h","start":"2027-03-02T09:00"`, "every hour, starting Tue 2 Mar at 09:00", "mỗi giờ, bắt đầu từ thứ Ba 2/3 lúc 09:00"},
		{`"every":"135m"`, "every 135 minutes", "mỗi 135 phút"},
		{`"every":"3d"`, "every 3 days", "3 ngày một lần"},
		{`"every":"4w","start":"2027-03-02T09:00"`, "every 4 weeks on Tuesday at 09:00, starting Tue 2 Mar", "4 tuần một lần vào thứ Ba lúc 09:00, bắt đầu từ thứ Ba 2/3"},
		{`"every":"1mo","start":"2027-01-30T09:00"`, "every month on the 30th (or the month's last day) at 09:00", "hằng tháng vào ngày 30 (hoặc ngày cuối tháng) lúc 09:00"},
		{`"every":"2y","start":"2026-05-30T09:00"`, "every 2 years on 30 May at 09:00", "2 năm một lần vào ngày 30/5 lúc 09:00"},
		{daily + `"start":"2027-03-08","until":"2027-03-12"`, "every day at 09:00, starting Mon 8 Mar, until Fri 12 Mar", "hằng ngày lúc 09:00, bắt đầu từ thứ Hai 8/3, đến hết thứ Sáu 12/3"},
		{daily + `"before":"30m","second":5`, "every day at 09:00:05, 30 minutes in advance", "hằng ngày lúc 09:00:05, nhắc trước 30 phút"},
		{daily + `"zone":"asia/tokyo","year":2028`, "every day at 09:00 (Asia/Tokyo time), in 2028 only", "hằng ngày lúc 09:00 (giờ Asia/Tokyo), chỉ trong năm 2028"},
		{daily + `"zone":"America/New_York","start":"2027-01-01","skip":["2027-02-01"],"paused_until":"2027-03-01"`, "every day at 09:00", "hằng ngày lúc 09:00"},
		{daily + `"skip":["2027-03-09"],"paused_until":"2027-03-08"`, "every day at 09:00, except Tue 9 Mar, paused until Mon 8 Mar", "hằng ngày lúc 09:00, trừ thứ Ba 9/3, tạm dừng đến thứ Hai 8/3"},
		{daily + `"once":true`, "tomorrow, Tue 2 Mar, at 09:00", "lúc 09:00 ngày mai, thứ Ba 2/3"},
	} {
		var s rule.Schedule
		if err := json.Unmarshal([]byte("{"+row[0]+"}"), &s); err != nil {
			t.Fatal(err)
		}
		wantInBoth(t, func(v Voice) string { return v.Repeat(s) }, row[1], row[2])
	}
}

// expandMinutes returns the minutes of a day that a listener would expect.
func expandMinutes(times timeSet) []int {
	minuteOf := func(c rule.Clock) int { return c.Hour*60 + c.Minute }
	var got []int
	for _, c := range times.clocks {
		got = append(got, minuteOf(c))
	}
	for _, b := range times.intervals {
		from, length := minuteOf(b.from), (minuteOf(b.to)-minuteOf(b.from)+minutesPerDay)%minutesPerDay
		if b.allDay {
			from, length = b.offset, minutesPerDay-1
		}
		for i := range length + 1 {
			onStep := i%int(b.step.Duration()/time.Minute) == 0
			if len(b.minutes) == 0 && onStep || slices.Contains(b.minutes, (from+i)%60) {
				got = append(got, (from+i)%minutesPerDay)
			}
		}
	}
	slices.Sort(got)
	return got
}

func TestWordedTimesAreTheTimesOfTheCron(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(size int) rule.Set {
		var s rule.Set
		for range 1 + random.IntN(2) {
			first, step := random.IntN(2)*random.IntN(size), []int{1, 1, 2, 3, 7, 15, 30}[random.IntN(7)]
			for i := range []int{1, size, 1 + random.IntN(size)}[random.IntN(3)] {
				if i*step < size {
					s |= rule.SetOf((first + i*step) % size)
				}
			}
		}
		return s
	}
	for range 3000 {
		minutes := minutesOfDay(draw(24), draw(60))
		if got := expandMinutes(timeSetOf(minutes, 0, random.IntN(2) == 0)); !slices.Equal(got, minutes) {
			t.Fatalf("\ntold %v\nwant %v", got, minutes)
		}
	}
}
