package cronfile

import (
	"strings"
	"testing"
)

func TestTheRevisionLineCountsOnlyInItsOwnersFileAndOutsideTexts(t *testing.T) {
	line := revisionLabel + revisionValue("linh", 7)
	quoted := "```toml\n[[jobs]]\nname = \"a\"\ncron = \"0 9 * * *\"\nprompt = '''\n" + line + "\n'''\n```\n"
	if got := Parse([]byte(quoted), "linh").Revision; got != 0 {
		t.Errorf("a line in a text gave revision %d", got)
	}
	content, err := SetRevision([]byte(quoted), "linh", 3)
	if err != nil || !strings.Contains(string(content), line) {
		t.Fatalf("got %s, %v", content, err)
	}
	if own, other := Parse(content, "linh").Revision, Parse(content, "jo").Revision; own != 3 || other != 0 {
		t.Errorf("got revisions %d and %d, want 3 and 0", own, other)
	}
}
