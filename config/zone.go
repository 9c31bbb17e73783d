package config

import (
	"os"
	"strings"
	"time"
)

// HostZone returns the host's time zone under its IANA name, which time.Local
// hides. tz is the value of the TZ variable. A zone without a name counts as UTC.
func HostZone(tz string) *time.Location {
	candidates := []string{strings.TrimPrefix(tz, ":")}
	if tz == "" {
		debian, _ := os.ReadFile("/etc/timezone")
		candidates = []string{"/etc/localtime", strings.TrimSpace(string(debian))}
	}
	for _, name := range candidates {
		if !strings.Contains(name, "zoneinfo/") && strings.HasPrefix(name, "/") {
			name, _ = os.Readlink(name)
		}
		if _, inDatabase, ok := strings.Cut(name, "zoneinfo/"); ok {
			name = strings.TrimPrefix(inDatabase, "posix/")
		}
		if zone, ok := namedZone(name); ok {
			return zone
		}
	}
	return time.UTC
}

func namedZone(name string) (*time.Location, bool) {
	if name == "Etc/UTC" {
		return time.UTC, true
	}
	zone, err := time.LoadLocation(name)
	return zone, err == nil && name != "" && name != "Local"
}
