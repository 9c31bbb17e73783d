package crashtest

import (
	"io"
	"net/http"
	"strconv"
	"time"
)

// slowest is the longest that a slow request takes to reach the server.
const slowest = time.Second

// exchange is one request of the bot's. The server knows nothing of it until act is called.
type exchange struct {
	w     http.ResponseWriter
	r     *http.Request
	delay time.Duration
	act   func() answer
}

type fault struct {
	name     string
	perMille int
	spoil    func(exchange)
	// stopsSignIn marks what, at sign-in, rightly keeps the bot away for minutes.
	stopsSignIn bool
}

var signInPaths = []string{"/ocs/v2.php/cloud/user", "/ocs/v2.php/cloud/capabilities"}

var noFault = fault{spoil: relay}

var faults = []fault{
	refusal(http.StatusUnauthorized, 1), // rare, because the bot then sends nothing for 30 s
	refusal(http.StatusLocked, 10),
	refusal(http.StatusTooManyRequests, 10),
	refusal(http.StatusInternalServerError, 10),
	refusal(http.StatusServiceUnavailable, 10),
	refusal(http.StatusInsufficientStorage, 10),
	{name: "hang", perMille: 5, spoil: func(e exchange) { <-e.r.Context().Done() }},
	{name: "HTML", perMille: 10, spoil: func(e exchange) {
		_, _ = io.WriteString(e.w, "<!DOCTYPE html><html><body>Please log in to the network.</body></html>")
	}},
	{name: "half a body", perMille: 15, spoil: func(e exchange) {
		a := e.act()
		a.send(e.w, len(a.body)/2)
		_ = http.NewResponseController(e.w).Flush() // the bot may be dead
		hangUp()
	}},
	{name: "dropped answer", perMille: 20, spoil: func(e exchange) {
		e.act()
		hangUp()
	}},
	{name: "500 after acting", perMille: 10, spoil: func(e exchange) {
		e.act()
		e.w.WriteHeader(http.StatusInternalServerError)
	}},
	{name: "slow", perMille: 80, spoil: func(e exchange) {
		time.Sleep(e.delay)
		relay(e)
	}},
}

func relay(e exchange) {
	a := e.act()
	a.send(e.w, len(a.body))
}

func refusal(status, perMille int) fault {
	return fault{
		name: strconv.Itoa(status), perMille: perMille, spoil: func(e exchange) { e.w.WriteHeader(status) },
		stopsSignIn: status == http.StatusUnauthorized || status == http.StatusTooManyRequests,
	}
}
