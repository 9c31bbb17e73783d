package bot

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/outbox"
)

// measure registers the bot's metrics, and returns what counts and logs a delivery.
func (b *Bot) measure(registry prometheus.Registerer) func(deliver.Delivery) {
	metrics := promauto.With(registry)
	metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: "tickler_jobs", Help: "Jobs that are loaded."},
		func() float64 { return float64(b.scheduler.JobCount()) })
	metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: "tickler_outbox_depth", Help: "Posts, emails and other work that is due and not done."},
		func() float64 { return float64(b.outbox.Depth()) })
	if b.webhook != nil {
		metrics.NewCounterFunc(prometheus.CounterOpts{Name: "tickler_webhook_calls_total", Help: "Signed calls from Talk."},
			func() float64 { return float64(b.webhook.Receiver.Calls()) })
	}
	deliveries := metrics.NewCounterVec(prometheus.CounterOpts{Name: "tickler_deliveries_total", Help: "Reminders that have arrived or were given up on."},
		[]string{"destination", "outcome"})
	lateness := metrics.NewHistogram(prometheus.HistogramOpts{
		Name: "tickler_lateness_seconds", Help: "From a reminder's due time to its arrival.",
		Buckets: []float64{0.05, 0.1, 0.25, 0.5, 1, 2, 5, 15, 60, 300, 3600},
	})

	return func(d deliver.Delivery) {
		late := d.Ended.Sub(d.Firing.At)
		deliveries.WithLabelValues(string(d.Way), string(d.Outcome)).Inc()
		// The name of a repeat is made of its words, so it is not logged either.
		attributes := []any{"owner", d.Firing.Owner, "due", d.Firing.At, "destination", d.Way}
		if b.logText {
			attributes = append(attributes, "job", d.Firing.Job.Name, "text", d.Firing.Job.Text)
		}
		if d.Outcome != outbox.Done {
			b.log.Warn("not delivered", append(attributes, "error", d.Note)...)
			return
		}
		if !d.Nag {
			lateness.Observe(late.Seconds())
		}
		b.log.Info("delivered", attributes...)
	}
}
