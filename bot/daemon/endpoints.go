package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const requestTimeout = 5 * time.Second

func listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("TICKLER_LISTEN: %w (is tickler running already?)", err)
	}
	return listener, nil
}

func (s *service) serve(ctx context.Context, listener net.Listener) error {
	routes := http.NewServeMux()
	routes.Handle("GET /healthz", checkHandler(s.healthy))
	routes.Handle("GET /readyz", checkHandler(s.ready))
	routes.Handle("GET /metrics", promhttp.HandlerFor(s.metrics, promhttp.HandlerOpts{}))
	server := &http.Server{
		Handler: routes, ReadTimeout: requestTimeout, WriteTimeout: 2 * requestTimeout,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func checkHandler(check func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if err := check(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}

// Probe asks the daemon that listens at address for its /healthz, and returns nil if all is well.
func Probe(ctx context.Context, address string) error {
	if address == "" {
		return errors.New("there is nowhere to ask: set TICKLER_LISTEN, here and for `tickler run`")
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://localhost/healthz", nil)
	if err != nil {
		return err
	}
	// Dialled as it is written, an address without a host is this machine, and no proxy interferes.
	direct := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}}
	response, err := direct.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("the bot does not answer: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(io.LimitReader(response.Body, 200))
		return fmt.Errorf("the bot is unhealthy: %s", reason)
	}
	return nil
}

type requestCounter struct {
	next     http.RoundTripper
	requests *prometheus.CounterVec
}

// countRequests also counts those that get no answer, which promhttp's own counter skips.
func countRequests(next http.RoundTripper, metrics prometheus.Registerer) http.RoundTripper {
	return requestCounter{next, promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "tickler_nextcloud_requests_total",
		Help: "Requests to Nextcloud, by method and HTTP status. The status is none if no answer came.",
	}, []string{"method", "status"})}
}

func (c requestCounter) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := c.next.RoundTrip(r)
	status := "none"
	if err == nil {
		status = strconv.Itoa(response.StatusCode)
	}
	c.requests.WithLabelValues(r.Method, status).Inc()
	return response, err
}
