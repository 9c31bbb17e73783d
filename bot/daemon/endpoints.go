package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"tickler/bot/internal/local"
)

const (
	requestTimeout = 5 * time.Second
	maxHeaderBytes = 16 << 10
)

func listen(ctx context.Context, setting, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w (is tickler running already?)", setting, err)
	}
	return listener, nil
}

func (s *service) routes() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /healthz", checkHandler(s.healthy))
	routes.Handle("GET /readyz", checkHandler(s.ready))
	routes.Handle("GET /metrics", promhttp.HandlerFor(s.metrics, promhttp.HandlerOpts{}))
	return routes
}

func (s *service) serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, ReadTimeout: requestTimeout, WriteTimeout: 2 * requestTimeout, MaxHeaderBytes: maxHeaderBytes,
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
	status, reason, err := local.Get(ctx, address, "/healthz", nil)
	if err != nil {
		return fmt.Errorf("the bot does not answer: %w", err)
	}
	if status != http.StatusOK {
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
