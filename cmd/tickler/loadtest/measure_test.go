package loadtest

import (
	"bufio"
	"math"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"tickler/cmd/tickler/internal/child"
	"tickler/nextcloud"
)

// maxWait is the longest wait for anything.
const maxWait = 3 * time.Minute

// daemon is the binary under measurement.
type daemon struct {
	*child.Daemon
	b       *testing.B
	address string // of its metrics
}

func newDaemon(b *testing.B, binary string, account nextcloud.Account, settings ...string) daemon {
	free, err := new(net.ListenConfig).Listen(b.Context(), "tcp", "127.0.0.1:0")
	check(b, err)
	check(b, free.Close())
	address := free.Addr().String()
	return daemon{child.New(b, binary, account, append(settings, "TICKLER_LISTEN="+address)...), b, address}
}

// load starts the daemon, and waits until it holds so many jobs.
func (d daemon) load(jobs int) {
	d.Start()
	waitFor(d.b, "the jobs to load", func() bool { return d.jobs() >= jobs })
}

// jobs is 0 until the daemon answers.
func (d daemon) jobs() int {
	get, err := http.NewRequestWithContext(d.b.Context(), http.MethodGet, "http://"+d.address+"/metrics", nil)
	check(d.b, err)
	answer, err := http.DefaultClient.Do(get)
	if err != nil {
		return 0
	}
	defer answer.Body.Close()
	for lines := bufio.NewScanner(answer.Body); lines.Scan(); {
		if value, found := strings.CutPrefix(lines.Text(), "tickler_jobs "); found {
			jobs, err := strconv.ParseFloat(value, 64)
			check(d.b, err)
			return int(jobs)
		}
	}
	return 0
}

// usage is what the kernel has counted for a process since its start.
type usage struct {
	residentMB, peakMB float64
	cpuSeconds         float64
}

func (d daemon) usage() usage {
	process, err := procfs.NewProc(d.PID())
	check(d.b, err)
	status, err := process.NewStatus()
	check(d.b, err)
	stat, err := process.Stat()
	check(d.b, err)
	return usage{float64(status.VmRSS) / 1e6, float64(status.VmHWM) / 1e6, stat.CPUTime()}
}

// figures are measurements by their unit.
type figures map[string]float64

// report adds the machine's load average, to show how quiet it was.
func (f figures) report(b *testing.B) {
	proc, err := procfs.NewDefaultFS()
	check(b, err)
	load, err := proc.LoadAvg()
	check(b, err)
	b.ReportMetric(load.Load1, "load")
	b.ReportMetric(0, "ns/op")
	for unit, value := range f {
		b.ReportMetric(value, unit)
	}
}

// quantile returns the least of the times that a share of them does not exceed.
func quantile(times []time.Duration, share float64) time.Duration {
	return slices.Sorted(slices.Values(times))[int(math.Ceil(share*float64(len(times))))-1]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func waitFor(b *testing.B, what string, holds func() bool) {
	b.Helper()
	for end := time.Now().Add(maxWait); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			b.Fatalf("waited %v for %s", maxWait, what)
		}
	}
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
