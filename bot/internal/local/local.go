// Package local asks the running bot, at an address that it listens on.
package local

import (
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"time"
)

const (
	timeout   = 5 * time.Second
	maxAnswer = 200
)

// Get returns the status of the answer, and the start of its text.
func Get(ctx context.Context, address, path string, header http.Header) (status int, text string, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://localhost"+path, nil)
	if err != nil {
		return 0, "", err
	}
	maps.Copy(request.Header, header)
	// Dialled as it is written, an address without a host is this machine, and no proxy interferes.
	direct := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}}
	response, err := direct.RoundTrip(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	return response.StatusCode, string(body), err
}
