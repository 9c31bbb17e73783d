package doctor

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"tickler/bot/internal/webhook"
	"tickler/config"
	"tickler/nextcloud"
)

func TestWebhook(t *testing.T) {
	secret := strings.Repeat("hunter2", 6)
	receiver := func(secret string) http.Handler {
		return webhook.NewReceiver(config.Secret(secret), func(nextcloud.RoomToken) {})
	}
	const install = `occ talk:bot:install -f webhook -f reaction -- 'bot webhook' "\$TICKLER_WEBHOOK_SECRET" 'https://example.org/hook'`
	for want, test := range map[string]struct {
		listening   http.Handler // on the port already
		talksSecret string       // empty if it is not installed
		switchedOff bool
	}{
		"ok webhook .*doctor received it":                       {talksSecret: secret},
		"ok webhook .*the running bot received it":              {talksSecret: secret, listening: receiver(secret)},
		"FAIL webhook .*not installed.*" + install:              {},
		"FAIL webhook .*not arrive.*uninstall \\d+ " + install:  {talksSecret: "an old one"},
		"FAIL webhook .*switched it off.*talk:bot:state \\d+ 1": {talksSecret: secret, switchedOff: true},
		"FAIL webhook .*another secret.*restart":                {talksSecret: secret, listening: receiver("an old one")},
		"FAIL webhook .*in use.*something else.*free port":      {talksSecret: secret, listening: http.NotFoundHandler()},
	} {
		t.Run(want, func(t *testing.T) {
			p, port := newSetup(t), httptest.NewServer(test.listening)
			defer port.Close()
			if test.listening == nil {
				port.Close()
			}
			address := port.Listener.Addr().String()
			p.Config.Webhook = config.Webhook{Secret: config.Secret(secret), Listen: address, URL: "https://example.org/hook"}
			if test.talksSecret != "" {
				p.server.InstallBot("bot webhook", test.talksSecret, httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address}))
			}
			if test.switchedOff {
				p.answer("^POST .*/v1/bot/", http.StatusBadRequest)
			}
			p.examine(t, want)
		})
	}
}
