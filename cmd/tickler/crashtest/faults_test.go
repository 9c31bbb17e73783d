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
	name   string
	chance int // in 10,000
	inject func(exchange)
	// stopsSignIn marks what, at sign-in, rightly keeps the bot away for minutes.
	stopsSignIn bool
}

var signInPaths = []string{"/ocs/v2.php/cloud/user", "/ocs/v2.php/cloud/capabilities"}

var noFault = fault{inject: relay}

var faults = []fault{
	refusal(http.StatusUnauthorized, 3), // rare, because the bot then sends nothing for 30 s
	refusal(http.StatusLocked, 100),
	refusal(http.StatusTooManyRequests, 100),
	refusal(http.StatusInternalServerError, 100),
	refusal(http.StatusServiceUnavailable, 100),
	refusal(http.StatusInsufficientStorage, 100),
	{name: "hang", chance: 15, inject: func(e exchange) { <-e.r.Context().Done() }},
	{name: "HTML", chance: 100, inject: func(e exchange) {
		_, _ = io.WriteString(e.w, "<!DOCTYPE html><html><body>Please log in to the network.</body></html>")
	}},
	{name: "half a body", chance: 150, inject: func(e exchange) {
		a := e.act()
		a.send(e.w, len(a.body)/2)
		_ = http.NewResponseController(e.w).Flush() // the bot may be dead
		hangUp()
	}},
	{name: "dropped answer", chance: 200, inject: func(e exchange) {
		e.act()
		hangUp()
	}},
	{name: "500 after acting", chance: 100, inject: func(e exchange) {
		e.act()
		e.w.WriteHeader(http.StatusInternalServerError)
	}},
	{name: "slow", chance: 400, inject: func(e exchange) {
		time.Sleep(e.delay)
		relay(e)
	}},
}

func relay(e exchange) {
	a := e.act()
	a.send(e.w, len(a.body))
}

func refusal(status, chance int) fault {
	return fault{
		name: strconv.Itoa(status), chance: chance, inject: func(e exchange) { e.w.WriteHeader(status) },
		stopsSignIn: status == http.StatusUnauthorized || status == http.StatusTooManyRequests,
	}
}
