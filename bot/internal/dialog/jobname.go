package dialog

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"tickler/scheduler"
)

const (
	namePrefix = "reminder-"
	slugWords  = 4
	maxSlug    = 40
	// maxStamps exceeds the messages that one user can have answered in a burst.
	maxStamps = 256
)

// newName returns a name that no job of the owner has, nor lately had.
func (c *chat) newName(job scheduler.Job, owner scheduler.Owner) string {
	taken := map[string]bool{}
	for _, j := range c.world.Owners[owner].Jobs {
		taken[j.Job.Name], taken[string(j.ID)] = true, true
	}
	for _, change := range c.changes {
		taken[string(change.ID)] = true
	}

	if name := c.replacedName(job, taken); name != "" {
		return name
	}

	if !job.Schedule.Once {
		base := namePrefix + slug(job.Text)
		name := base
		for n := 2; taken[name]; n++ {
			name = base + "-" + strconv.Itoa(n)
		}
		return name
	}

	// A new database counts a one-off from the time in its name, so that goes back, never ahead.
	now := c.held.at().Unix()
	used := slices.DeleteFunc(slices.Clone(c.Person.Stamps), func(stamp int64) bool { return stamp < now-maxStamps })
	for stamp := now; ; stamp-- {
		if name := namePrefix + strconv.FormatInt(stamp, 10); !taken[name] && !slices.Contains(used, stamp) {
			c.Person.Stamps = appendLatest(used, stamp, maxStamps)
			return name
		}
	}
}

// slug is a text's first words in plain letters. It is never just a number,
// which would name a one-off.
func slug(text string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r), r == '\'':
			return -1
		case r == 'đ':
			return 'd'
		case r >= 'a' && r <= 'z', r >= '0' && r <= '9':
			return r
		}
		return ' '
	}, norm.NFD.String(strings.ToLower(text)))
	words := strings.Fields(plain)
	joined := strings.Join(words[:min(len(words), slugWords)], "-")
	joined = joined[:min(len(joined), maxSlug)]
	if !strings.ContainsFunc(joined, unicode.IsLetter) {
		return "repeat"
	}
	return joined
}
