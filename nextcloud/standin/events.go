package standin

import (
	"bytes"
	"encoding/xml"
	"html"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/emersion/go-ical"
)

type event struct {
	uid, data string
	// starts are those by which a query finds it, in UTC as iCalendar writes that.
	starts []string
}

// putEvent knows events whose times are listed in UTC, and works out no rule.
func putEvent(call calendarCall) (int, string) {
	c, file := call.calendar, call.PathValue("file")
	if !c.isWritableBy(call.user) {
		return http.StatusNotFound, ""
	}
	data, _ := io.ReadAll(call.Body) // from memory
	parsed, err := ical.NewDecoder(bytes.NewReader(data)).Decode()
	if err != nil || len(parsed.Events()) == 0 {
		return http.StatusUnsupportedMediaType, ""
	}
	props := parsed.Events()[0].Props
	uid, start := props.Get(ical.PropUID), props.Get(ical.PropDateTimeStart)
	if uid == nil || start == nil {
		return http.StatusUnsupportedMediaType, ""
	}
	e := event{uid: uid.Value, data: string(data), starts: []string{start.Value}}
	if later := props.Get(ical.PropRecurrenceDates); later != nil && props.Get(ical.PropRecurrenceRule) != nil {
		e.starts = append(e.starts, strings.Split(later.Value, ",")...)
	}
	hasUID := func(events map[string]event) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(events)), func(other event) bool { return other.uid == e.uid })
	}
	status := http.StatusCreated
	switch _, exists := c.events[file]; {
	case exists:
		status = http.StatusNoContent
	case hasUID(c.events):
		return http.StatusBadRequest, ""
	case hasUID(c.deleted):
		return http.StatusInternalServerError, ""
	}
	c.events[file] = e
	return status, ""
}

func deleteEvent(call calendarCall) (int, string) {
	c, file := call.calendar, call.PathValue("file")
	e, exists := c.events[file]
	if !exists || !c.isWritableBy(call.user) {
		return http.StatusNotFound, ""
	} else if _, deletedBefore := c.deleted[file]; deletedBefore {
		return http.StatusForbidden, ""
	}
	c.deleted[file] = e
	delete(c.events, file)
	return http.StatusNoContent, ""
}

// queryEvents matches a part of the UID, and a range of time. It expands nothing.
func queryEvents(call calendarCall) (int, string) {
	var query struct {
		UID   []string `xml:"filter>comp-filter>comp-filter>prop-filter>text-match"`
		Range struct {
			Start string `xml:"start,attr"`
			End   string `xml:"end,attr"`
		} `xml:"filter>comp-filter>comp-filter>time-range"`
	}
	if xml.NewDecoder(call.Body).Decode(&query) != nil {
		return http.StatusBadRequest, ""
	} else if slices.Contains(query.UID, "") {
		return http.StatusInternalServerError, ""
	}
	inRange := func(start string) bool {
		return start >= query.Range.Start && (query.Range.End == "" || start < query.Range.End)
	}
	var responses strings.Builder
	for _, file := range slices.Sorted(maps.Keys(call.calendar.events)) {
		if e := call.calendar.events[file]; strings.Contains(e.uid, strings.Join(query.UID, "")) && slices.ContainsFunc(e.starts, inRange) {
			responses.WriteString(davResponse(call.URL.Path+file, "<cal:calendar-data>"+html.EscapeString(e.data)+"</cal:calendar-data>"))
		}
	}
	return http.StatusMultiStatus, responses.String()
}
