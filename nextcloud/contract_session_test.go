package nextcloud_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"tickler/nextcloud"
)

// changingCookies returns a client behind a proxy that changes each cookie, and drops it if it is then empty.
func (w *world) changingCookies(change func(*http.Request, *http.Cookie)) *nextcloud.Client {
	return w.through(roundTrip(func(r *http.Request) (*http.Response, error) {
		cookies := r.Cookies()
		r.Header.Del("Cookie")
		for _, cookie := range cookies {
			if change(r, cookie); cookie.Value != "" {
				r.AddCookie(cookie)
			}
		}
		return w.transport.RoundTrip(r)
	}))
}

func isSameSite(c *http.Cookie) bool { return strings.Contains(c.Name, "nc_sameSite") }

func TestContractOneSessionServesTalkAndFiles(t *testing.T) {
	contract(t, func(w *world) {
		path, sessions := w.folder(w.bot)+"/a.md", 0
		c := w.through(roundTrip(func(r *http.Request) (*http.Response, error) {
			_, password, _ := r.BasicAuth()
			equal(w, "the password is sent", password == w.bot.account.Password, true)
			resp := must(w.transport.RoundTrip(r))
			if slices.ContainsFunc(resp.Cookies(), func(c *http.Cookie) bool { return c.Name == "oc_sessionPassphrase" }) {
				sessions++
			}
			return resp, nil
		}))
		must(c.SignIn(w.Context()))
		check(add(w, c.Files(), path, "one"))
		check(errOfPair(c.Rooms(w.Context(), never)))
		equal(w, "sessions", sessions, 1)
	})
}

func TestContractCookies(t *testing.T) {
	contract(t, func(w *world) {
		const self = "/ocs/v2.php/cloud/user?format=json"
		byName := map[string]*http.Cookie{}
		for _, c := range (&http.Response{Header: w.request(w.bot, "GET", self, "", "OCS-APIRequest", "true").header}).Cookies() {
			byName[c.Name] = c
		}
		var all, partial string
		for _, c := range byName {
			if all += c.Name + "=" + c.Value + "; "; !isSameSite(c) {
				partial += c.Name + "=" + c.Value + "; "
			}
		}
		r := w.dav(w.bot, "PROPFIND", "", "", "Depth", "0", "Cookie", partial)
		equal(w, "without the SameSite cookies", r.status, http.StatusPreconditionFailed)
		equal(w, "its body says so", strings.Contains(r.body, "Strict Cookie"), true)
		r = w.dav(w.bot, "PROPFIND", "", "", "Depth", "0", "Cookie", partial, "OCS-APIRequest", "true")
		equal(w, "with OCS-APIRequest", r.status, http.StatusMultiStatus)
		r = w.request(w.ann, "GET", self, "", "OCS-APIRequest", "true", "Cookie", all)
		equal(w, "a session wins over another's password", strings.Contains(r.body, `"id":"`+string(w.bot.Self())+`"`), true)
	})
}

func TestContractDroppedOrSpoiltCookiesStopNothing(t *testing.T) {
	for name, change := range map[string]func(*http.Request, *http.Cookie){
		"dropped": func(_ *http.Request, c *http.Cookie) { c.Value = "" },
		"spoilt":  func(_ *http.Request, c *http.Cookie) { c.Value = "x" + c.Value },
		"a spoilt passphrase": func(_ *http.Request, c *http.Cookie) {
			if c.Name == "oc_sessionPassphrase" {
				c.Value = "x"
			}
		},
		"refused with 412": func(r *http.Request, c *http.Cookie) {
			if r.Header.Del("OCS-APIRequest"); isSameSite(c) {
				c.Value = ""
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			contract(t, func(w *world) {
				c, path, runs := w.changingCookies(change), w.folder(w.bot)+"/a.md", 0
				must(c.SignIn(w.Context()))
				check(add(w, c.Files(), path, "one"))
				must(c.Files().Update(w.Context(), path, limit, func(f nextcloud.File) ([]byte, error) {
					runs++
					return addLine("two")(f)
				}))
				equal(w, "tries", runs, 1)
				equal(w, "content", content(w, c.Files(), path), "one\ntwo\n")
			})
		})
	}
}

func TestMissingCookiesAreNeitherAConflictNorALobby(t *testing.T) {
	onStandin(t, func(w *world) {
		refusal := canned(http.StatusPreconditionFailed, `{"error":"Strict Cookie has not been found in request"}`)
		refused(w, "a write", add(w, w.intercepting("PUT", refusal).Files(), "a.md", "x"), nextcloud.ErrUnavailable)
		refused(w, "a post", errOf(w.through(refusal).Post(w.Context(), w.group(), nextcloud.Post{Text: "x"})), nextcloud.ErrUnavailable)
	})
}

func TestCookiesThatMakeRequestsFailAreDropped(t *testing.T) {
	for _, status := range []int{400, 401, 431, 500} {
		onStandin(t, func(w *world) {
			var bad string
			c := w.through(roundTrip(func(r *http.Request) (*http.Response, error) {
				if cookie, err := r.Cookie("oc_sessionPassphrase"); err == nil && (bad == "" || bad == cookie.Value) {
					bad = cookie.Value
					return canned(status, "")(r)
				}
				return w.transport.RoundTrip(r)
			}))
			equal(w, "the first sign-in fails", errOf(c.SignIn(w.Context())) != nil, true)
			time.Sleep(time.Minute)
			is(w, "the second", errOf(c.SignIn(w.Context())), nil)
		})
	}
}
