package nextcloud

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"strings"
	"time"
	"unicode"

	"github.com/emersion/go-ical"
	"github.com/emersion/go-webdav/caldav"
)

// Event is an entry of a calendar that takes place at listed times. It has no
// alarm, and leaves its calendar's users free.
type Event struct {
	// UID also names its file. The trash bin keeps both, so one that was deleted cannot be used again.
	UID string
	// Title and Description are stored as CalendarText makes them.
	Title, Description string
	// Starts are in order, in whole seconds.
	Starts []time.Time
}

const (
	eventLength = 15 * time.Minute
	eventSuffix = ".ics"
	utcLayout   = "20060102T150405Z"
)

// CalendarText leaves out what iCalendar, or the XML around it, cannot hold.
func CalendarText(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF {
			return -1
		}
		return r
	}, text))
}

// Events returns those of a calendar whose UID starts with a prefix, and names their
// file. The server picks them, so the others are not fetched.
func (c *Client) Events(ctx context.Context, in CalendarID, uidPrefix string) (events []Event, err error) {
	filter := caldav.CompFilter{Name: ical.CompEvent}
	if uidPrefix != "" { // the server fails on an empty text
		filter.Props = []caldav.PropFilter{{Name: ical.PropUID, TextMatch: &caldav.TextMatch{Text: uidPrefix}}}
	}
	query := caldav.CalendarQuery{CompFilter: caldav.CompFilter{Name: ical.CompCalendar, Comps: []caldav.CompFilter{filter}}}
	var objects []caldav.CalendarObject
	err = c.inCalendar(in, func(dav *caldav.Client) (err error) {
		objects, err = dav.QueryCalendar(ctx, "/", &query)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, object := range objects {
		if e := decodeEvent(object.Data); strings.HasPrefix(e.UID, uidPrefix) && path.Base(object.Path) == e.UID+eventSuffix {
			events = append(events, e)
		}
	}
	return events, nil
}

// PutEvent adds an event, or replaces the one with its UID.
func (c *Client) PutEvent(ctx context.Context, in CalendarID, e Event) error {
	if !validSegment(e.UID) || len(e.Starts) == 0 {
		return refused(ErrRejected, "an event needs a UID and a time")
	}
	return c.inCalendar(in, func(dav *caldav.Client) error {
		_, err := dav.PutCalendarObject(ctx, e.UID+eventSuffix, encodeEvent(e), nil)
		return err
	})
}

// DeleteEvent moves an event to the trash bin of its calendar's owner, if it is there.
func (c *Client) DeleteEvent(ctx context.Context, in CalendarID, uid string) error {
	if !validSegment(uid) {
		return refused(ErrRejected, "not the UID of an event")
	}
	err := c.inCalendar(in, func(dav *caldav.Client) error { return dav.RemoveAll(ctx, uid+eventSuffix, nil) })
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

func encodeEvent(e Event) *ical.Calendar {
	event, first := ical.NewEvent(), e.Starts[0].UTC()
	event.Props.SetText(ical.PropUID, e.UID)
	event.Props.SetDateTime(ical.PropDateTimeStamp, time.Now().UTC())
	event.Props.SetDateTime(ical.PropDateTimeStart, first)
	event.Props.SetDateTime(ical.PropDateTimeEnd, first.Add(eventLength))
	event.Props.SetText(ical.PropTransparency, "TRANSPARENT")
	event.Props.SetText(ical.PropSummary, CalendarText(e.Title))
	if text := CalendarText(e.Description); text != "" {
		event.Props.SetText(ical.PropDescription, text)
	}
	var later []string
	for _, start := range e.Starts[1:] {
		later = append(later, start.UTC().Format(utcLayout))
	}
	if later != nil {
		// The server reads only the first RDATE line. Without a rule, it finds
		// the event only in a range of time that holds its first start.
		event.Props.Set(&ical.Prop{Name: ical.PropRecurrenceDates, Value: strings.Join(later, ",")})
		event.Props.Set(&ical.Prop{Name: ical.PropRecurrenceRule, Value: "FREQ=DAILY;COUNT=1"})
	}
	calendar := ical.NewCalendar()
	calendar.Props.SetText(ical.PropVersion, "2.0")
	calendar.Props.SetText(ical.PropProductID, "-//tickler//EN")
	calendar.Children = append(calendar.Children, event.Component)
	return calendar
}

// decodeEvent leaves a field zero if someone has changed it to what encodeEvent does not write.
func decodeEvent(calendar *ical.Calendar) (e Event) {
	events := calendar.Events()
	if len(events) == 0 {
		return e
	}
	props := events[0].Props
	e.UID, _ = props.Text(ical.PropUID)
	e.Title, _ = props.Text(ical.PropSummary)
	e.Description, _ = props.Text(ical.PropDescription)
	if len(events) > 1 || props.Get(ical.PropExceptionDates) != nil {
		return e
	}
	for _, prop := range append(props.Values(ical.PropDateTimeStart), props.Values(ical.PropRecurrenceDates)...) {
		for value := range strings.SplitSeq(prop.Value, ",") {
			start, _ := time.Parse(utcLayout, value)
			e.Starts = append(e.Starts, start)
		}
	}
	return e
}

// inCalendar runs one go-webdav operation, with paths that start at a calendar.
func (c *Client) inCalendar(id CalendarID, do func(*caldav.Client) error) error {
	if !validSegment(string(id)) {
		return refused(ErrRejected, "not a calendar id")
	}
	call := &calDAVCall{client: c, calendar: id}
	dav, err := caldav.NewClient(call, "http://calendar.invalid") // the client adds the address and the credentials
	if err == nil {
		err = do(dav)
	}
	if err != nil { // go-webdav's own error may quote an event
		return cmp.Or(call.err, unsure(ErrUnavailable, "the calendar's answer is malformed"))
	}
	return nil
}

// calDAVCall carries go-webdav's request in the client's session, and keeps its error.
type calDAVCall struct {
	client   *Client
	calendar CalendarID
	err      error
}

func (call *calDAVCall) Do(req *http.Request) (*http.Response, error) {
	r := request{method: req.Method, header: req.Header}
	if req.Body != nil {
		defer req.Body.Close()
		if r.body, call.err = io.ReadAll(req.Body); call.err != nil {
			return nil, call.err
		}
	}
	var a answer
	if a, call.err = call.client.sendToCalendars(req.Context(), string(call.calendar)+req.URL.Path, r); call.err != nil {
		return nil, call.err
	}
	return &http.Response{StatusCode: a.status, Body: io.NopCloser(bytes.NewReader(a.body))}, nil
}
