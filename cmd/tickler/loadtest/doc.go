// Package loadtest measures the real binary from outside, on Linux. It has only
// benchmarks, which docs/performance.md explains:
//
//	go test -bench . -benchtime 1x -timeout 30m ./cmd/tickler/loadtest
package loadtest
