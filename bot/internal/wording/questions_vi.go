package wording

import "tickler/bot/internal/when"

var vietnameseQuestions = questions{
	title:     "Bạn muốn mình nhắc việc gì?",
	taskTitle: "Bạn muốn thêm việc gì?",
	taskTime:  "Bạn có muốn đặt giờ nhắc không?",
	or:        " hay ",
	time: map[when.Reason][]string{
		when.NoTime: {
			"Bạn muốn mình nhắc “{subject}” lúc nào?",
			"Bạn muốn mình nhắc lúc nào?",
		},
		when.NoClock: {
			"{day}, mình nhắc “{subject}” lúc mấy giờ?",
			"{day}, mình nhắc bạn lúc mấy giờ?",
			"Mình nhắc “{subject}” lúc mấy giờ?",
			"Bạn muốn mình nhắc lúc mấy giờ?",
		},
		when.NoDay: {
			"Mình nhắc “{subject}” vào ngày nào?",
			"Bạn muốn mình nhắc vào ngày nào?",
		},
		when.NoEvent: {"Việc đó diễn ra ngày nào, lúc mấy giờ vậy bạn?"},
		when.Unread: {
			"Mình chưa rõ “{words}” là khi nào. Bạn muốn mình nhắc lúc nào?",
			"Mình chưa hiểu thời gian bạn nói. Bạn muốn mình nhắc lúc nào?",
		},
		when.Past: {
			"{options} đã qua rồi. Bạn muốn mình nhắc lúc nào?",
			"Giờ đó qua mất rồi. Bạn muốn mình nhắc lúc nào?",
		},
		when.Impossible:    {"Ngày giờ đó không có trên lịch. Bạn muốn mình nhắc lúc nào?"},
		when.Conflict:      {"Ngày giờ bạn nói chưa khớp nhau. Bạn muốn mình nhắc lúc nào?"},
		when.WhichHalf:     {"Ý bạn là {options}?"},
		when.WhichDate:     {"Ý bạn là {options}?"},
		when.WhichMonth:    {"Đó là tháng mấy âm lịch vậy bạn?"},
		when.WhichMark:     {"Mình chưa biết giờ bắt đầu. Ý bạn là {options}?"},
		when.WhichCalendar: {"Ngày đó tính theo lịch âm hay dương?"},
		when.WhichZone:     {"Mình chưa rõ múi giờ của “{words}”. Bạn tính theo giờ thành phố nào?"},
		when.Several:       {"Hình như đây là hai yêu cầu. Bạn gửi từng việc một giúp mình được không?"},
		when.TooOften:      {"Mình chỉ nhắc được tối đa mỗi phút một lần. Bạn muốn bao lâu nhắc một lần?"},
		when.Unstorable:    {"Kiểu này mình chưa lưu được trong một lời nhắc. Bạn chọn kiểu đơn giản hơn được không?"},
		when.TooLong:       {"Tin nhắn này dài quá. Bạn viết ngắn lại giúp mình được không?"},
	},
}
