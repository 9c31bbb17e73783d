package nextcloud_test

import (
	"encoding/json"
	"net/url"
	"testing"
	"time"
)

func TestContractSharesSendNoMailAndLast(t *testing.T) {
	const api = "/apps/files_sharing/api/v1/shares"
	type flags struct {
		ID         string
		Mailed     int `json:"mail_send"`
		Expiration string
	}
	contract(t, func(w *world) {
		top, other := w.folder(w.bot), w.folder(w.bot)
		shareOf := func(dir string) flags {
			var list []flags
			check(json.Unmarshal(w.ocs(w.bot, "GET", api+"?path="+url.QueryEscape(dir), ""), &list))
			return list[0]
		}
		soon := time.Now().AddDate(0, 0, 3).Format(time.DateOnly)
		for _, dir := range []string{top + "/a", other + "/a"} {
			check(add(w, w.bot.Files(), dir+"/f.md", "one"))
			must(w.bot.Share(w.Context(), dir, w.binh.Self()))
			share := shareOf(dir)
			equal(w, "new share", share, flags{ID: share.ID})
			w.ocs(w.bot, "PUT", api+"/"+share.ID, "expireDate="+soon)
		}
		check(w.bot.RenewShares(w.Context(), top))
		equal(w, "renewed", shareOf(top+"/a").Expiration, "")
		equal(w, "in another folder", shareOf(other+"/a").Expiration, soon+" 00:00:00")
	})
}

func TestSharesOutlastTheServersExpiry(t *testing.T) {
	for _, rule := range []struct {
		days     int
		enforced bool
		want     string
	}{{7, false, ""}, {2, true, "2000-02-12"}, {7, true, "2000-02-16"}, {30, true, "2000-02-28"}} {
		onStandin(t, func(w *world) {
			w.fake.SetShareExpiry(rule.days, rule.enforced)
			for _, p := range []person{w.ann, w.binh} {
				dir := "Users/" + string(p.Self())
				check(add(w, w.bot.Files(), dir+"/f.md", "one"))
				must(w.bot.Share(w.Context(), dir, p.Self()))
			}
			if !rule.enforced {
				equal(w, "at first", w.fake.Shares(w.bot.Self())[0].Expires, "")
			}
			for range 40 {
				time.Sleep(24 * time.Hour)
				check(w.bot.RenewShares(w.Context(), "Users"))
			}
			shares := w.fake.Shares(w.bot.Self())
			equal(w, "ends", []string{shares[0].Expires, shares[1].Expires}, []string{rule.want, rule.want})
		})
	}
}
