package nextcloud

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
)

// What can go wrong, for errors.Is.
var (
	ErrUnauthorized = errors.New("the server refused the user name or password")
	ErrForbidden    = errors.New("not allowed")
	ErrNotFound     = errors.New("not found")
	ErrLocked       = errors.New("the file is locked or being edited")
	ErrStorageFull  = errors.New("the storage is full")
	ErrTooLarge     = errors.New("the file is too large")
	ErrThrottled    = errors.New("the server asks for fewer requests")
	ErrUnavailable  = errors.New("the server or its files cannot be reached")
	ErrRejected     = errors.New("the request is not valid")
	ErrLobby        = errors.New("the room's lobby is on")
	ErrNoTalk       = errors.New("the Talk app is missing or too old")
	ErrNotNextcloud = errors.New("the address does not answer as a Nextcloud")
	ErrForeign      = errors.New("the folder belongs to another account")
)

var (
	errConflict         = fmt.Errorf("%w: it keeps changing", ErrLocked)
	errUnexpectedAnswer = fmt.Errorf("%w: something else answered", ErrUnavailable)
)

// MayHaveActed reports whether the call that returned err may have taken
// effect. It is false only when the server surely did nothing.
func MayHaveActed(err error) bool {
	f, ok := errors.AsType[*failure](err)
	return !ok || f.mayHaveActed
}

// failure is an error that knows whether its call may have taken effect.
type failure struct {
	error
	mayHaveActed bool
}

func (f *failure) Unwrap() error { return f.error }

// refused is the error of a call that surely had no effect.
func refused(kind error, detail string) error {
	return &failure{error: fmt.Errorf("%w: %s", kind, detail)}
}

// unsure is the error of a call whose effect is unknown.
func unsure(kind error, detail string) error {
	return &failure{error: fmt.Errorf("%w: %s", kind, detail), mayHaveActed: true}
}

func isUnexpectedAnswer(err error) bool { return errors.Is(err, errUnexpectedAnswer) }

var refusals = map[int]error{
	http.StatusUnauthorized:        ErrUnauthorized,
	http.StatusForbidden:           ErrForbidden,
	http.StatusNotFound:            ErrNotFound,
	http.StatusRequestTimeout:      ErrUnavailable,
	http.StatusPreconditionFailed:  ErrLobby,
	http.StatusUnprocessableEntity: ErrUnavailable, // a federated room's host is down
	http.StatusLocked:              ErrLocked,
	http.StatusTooManyRequests:     ErrThrottled,
	http.StatusInsufficientStorage: ErrStorageFull,
}

// err is the error that the answer's status stands for. It quotes nothing of
// the body, which may echo the request.
func (a answer) err() error {
	detail := fmt.Sprintf("HTTP %d", a.status)
	switch {
	case a.status/100 == 2, a.status == http.StatusNotModified:
		return nil
	case a.status/100 == 3:
		return unsure(errUnexpectedAnswer, detail+", a redirect; check the URL")
	case a.status == http.StatusNotFound && !a.mentions("<d:error", `"ocs"`, "<ocs>"):
		// A proxy whose back end is down says 404 too.
		return refused(errUnexpectedAnswer, detail)
	case a.status == http.StatusServiceUnavailable &&
		(a.header.Get("X-Nextcloud-Maintenance-Mode") != "" || a.mentions("ServerMaintenanceMode")):
		return refused(ErrUnavailable, "maintenance mode")
	case a.lacksCookies():
		return refused(ErrUnavailable, detail+", cookies are missing; check the proxy")
	case refusals[a.status] != nil:
		return refused(refusals[a.status], detail)
	case a.status/100 == 4:
		return refused(ErrRejected, detail)
	}
	return unsure(ErrUnavailable, detail)
}

func (a answer) mentions(marks ...string) bool {
	for _, mark := range marks {
		if bytes.Contains(a.body, []byte(mark)) {
			return true
		}
	}
	return false
}
