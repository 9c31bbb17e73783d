package rooms

import (
	"context"

	"tickler/nextcloud"
)

// Wake has the poller read a room at once, whatever the room list says: that
// shows neither reactions nor edits. It does not wait.
func (d *Directory) Wake(token nextcloud.RoomToken) { d.request(token) }

// WakeAndWait is Wake, and then returns the error of a read that began after the call.
func (d *Directory) WakeAndWait(ctx context.Context, token nextcloud.RoomToken) error {
	r := d.request(token)
	select {
	case <-r.done:
		return r.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// ReadRequest asks the poller for one read of a room. All who wake the room
// before that read starts share it.
type ReadRequest struct {
	Room nextcloud.RoomToken

	directory *Directory
	done      chan struct{}
	err       error
}

func (d *Directory) request(token nextcloud.RoomToken) *ReadRequest {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.requests[token] == nil {
		d.requests[token] = &ReadRequest{Room: token, directory: d, done: make(chan struct{})}
		d.queue = append(d.queue, d.requests[token])
		select {
		case d.queued <- struct{}{}:
		default:
		}
	}
	return d.requests[token]
}

// NextRequests waits until rooms are woken. The poller must Finish each request.
func (d *Directory) NextRequests(ctx context.Context) (requests []*ReadRequest) {
	select {
	case <-d.queued:
	case <-ctx.Done():
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	requests, d.queue = d.queue, nil
	return requests
}

// Start says that the read begins, so that a later wake gets a read of its own.
func (r *ReadRequest) Start() {
	r.directory.mu.Lock()
	defer r.directory.mu.Unlock()
	delete(r.directory.requests, r.Room)
}

// Finish gives the outcome of the read to those who wait for it.
func (r *ReadRequest) Finish(err error) {
	r.err = err
	close(r.done)
}
