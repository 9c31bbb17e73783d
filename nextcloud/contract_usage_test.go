package nextcloud_test

import (
	"strings"
	"testing"

	"tickler/nextcloud"
)

func TestContractUsage(t *testing.T) {
	contract(t, func(w *world) {
		mine, hers := w.folder(w.bot), w.folder(w.ann)
		before := must(w.bot.Usage(w.Context(), ""))
		check(add(w, w.bot.Files(), mine+"/small.md", "1234"))
		check(add(w, w.bot.Files(), mine+"/mai tran/deep/large.md", strings.Repeat("x", 99)))
		check(add(w, w.ann.Files(), hers+"/shared.md", strings.Repeat("x", 999)))
		must(w.ann.Share(w.Context(), hers, w.bot.Self()))

		equal(w, "a folder", must(w.bot.Usage(w.Context(), mine)), nextcloud.Usage{Used: 105, Free: -3, Largest: mine + "/mai tran", LargestSize: 100})
		equal(w, "the account, without a share", must(w.bot.Usage(w.Context(), "")).Used, before.Used+105)
		refused(w, "a share", errOf(w.bot.Usage(w.Context(), hers)), nextcloud.ErrForeign)
	})
}
