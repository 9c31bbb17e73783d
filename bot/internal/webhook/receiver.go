// Package webhook takes Talk's calls, and has Talk make them. A call only names
// a room to read: nothing else in it is used, and none is needed.
package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"tickler/bot/internal/local"
	"tickler/config"
	"tickler/nextcloud"
)

const (
	randomHeader    = "X-Nextcloud-Talk-Random"
	signatureHeader = "X-Nextcloud-Talk-Signature"

	// maxBody holds the longest message, quoting another as long, with every character escaped.
	maxBody = 1 << 20
	// maxAtOnce bounds the memory and the processor time that unsigned requests can take.
	maxAtOnce = 16
	// A call has no date, so a copy of one passes for ever. These bound what copies can cause.
	callsPerSecond, callBurst = 100, 200
)

// Receiver answers each request at once, since the sender of a message waits for it.
// A signed POST is a call. A signed GET asks how many there have been.
type Receiver struct {
	secret  config.Secret
	called  func(nextcloud.RoomToken)
	reading *semaphore.Weighted
	signed  *rate.Limiter
	calls   atomic.Int64
}

// NewReceiver passes each call's room to a function, which must not block.
func NewReceiver(secret config.Secret, called func(nextcloud.RoomToken)) *Receiver {
	return &Receiver{secret: secret, called: called, reading: semaphore.NewWeighted(maxAtOnce), signed: rate.NewLimiter(callsPerSecond, callBurst)}
}

// Calls returns how many it has taken.
func (h *Receiver) Calls() int64 { return h.calls.Load() }

func (h *Receiver) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch body, status := h.admit(r); {
	case status != http.StatusOK:
		w.Header().Set("Connection", "close") // or the server would first read the rest of the body
		w.WriteHeader(status)
	case r.Method == http.MethodGet:
		fmt.Fprint(w, h.Calls())
	default:
		h.called(roomOf(body))
		h.calls.Add(1)
	}
}

// admit returns the body of a request that passes every check, or else the status to refuse it with.
func (h *Receiver) admit(r *http.Request) (body []byte, status int) {
	signature, err := hex.DecodeString(r.Header.Get(signatureHeader))
	switch {
	case r.Method != http.MethodPost && r.Method != http.MethodGet:
		return nil, http.StatusMethodNotAllowed
	case err != nil, len(signature) != sha256.Size:
		return nil, http.StatusUnauthorized
	case r.ContentLength > maxBody:
		return nil, http.StatusRequestEntityTooLarge
	case !h.reading.TryAcquire(1):
		return nil, http.StatusTooManyRequests
	}
	defer h.reading.Release(1)
	switch body, err = io.ReadAll(io.LimitReader(r.Body, maxBody+1)); {
	case err != nil:
		return nil, http.StatusBadRequest
	case len(body) > maxBody:
		return nil, http.StatusRequestEntityTooLarge
	case !hmac.Equal(signature, sign(h.secret, r.Header.Get(randomHeader), body)):
		return nil, http.StatusUnauthorized
	case !h.signed.Allow(): // after the signature, so that strangers cannot use up Talk's share
		return nil, http.StatusTooManyRequests
	}
	return body, http.StatusOK
}

func sign(secret config.Secret, random string, body []byte) []byte {
	mac := hmac.New(sha256.New, []byte(secret.Reveal()))
	mac.Write([]byte(random))
	mac.Write(body)
	return mac.Sum(nil)
}

// roomOf is empty for a call that names no room.
func roomOf(body []byte) nextcloud.RoomToken {
	var call struct {
		Type           string
		Target, Object struct{ ID nextcloud.RoomToken }
	}
	_ = json.Unmarshal(body, &call) // it goes on past an id that is a number
	if call.Type == "Join" || call.Type == "Leave" {
		return call.Object.ID
	}
	return call.Target.ID
}

// ErrOtherSecret says that a running bot does not accept the secret of the settings.
var ErrOtherSecret = errors.New("what listens there has another secret")

// AskCalls returns the Calls of the receiver that listens as the settings say.
func AskCalls(ctx context.Context, settings config.Webhook) (int64, error) {
	random := rand.Text()
	status, text, err := local.Get(ctx, settings.Listen, "/", http.Header{
		randomHeader: {random}, signatureHeader: {hex.EncodeToString(sign(settings.Secret, random, nil))},
	})
	if err != nil {
		return 0, err
	}
	if status == http.StatusUnauthorized {
		return 0, ErrOtherSecret
	}
	calls, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("something else listens there, and answers HTTP %d", status)
	}
	return calls, nil
}
