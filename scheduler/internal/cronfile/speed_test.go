package cronfile

import (
	"slices"
	"strings"
	"testing"

	"tickler/scheduler/rule"
)

func BenchmarkParse(b *testing.B) {
	job := daily("reminder-1803906120", "Call the dentist")
	job.Room, job.Schedule = "k7m2xq9p", rule.Schedule{Cron: []string{"0 15 2 3 *"}, Once: true, Year: 2027, Zone: "Europe/Berlin"}
	content, err := Add(nil, owner, slices.Repeat([]Job{job}, MaxJobs)...)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		Parse(content, owner)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*MaxJobs), "ns/job")
}

// BenchmarkNonsense fills a file with what would make a careless reader go back
// over the same bytes.
func BenchmarkNonsense(b *testing.B) {
	for _, piece := range []string{"a=[\n", "a={\n", "[a]\na={\n", "a=\"\"\"\n[b]\na='''\n", "a=“\n", "[", "a={b=1,", "corn=1\n", "jobs=[{a={\n", "name=1\n", "\u00A0"} {
		content := []byte(block(strings.Repeat(piece, (MaxBytes-20)/len(piece)) + "\n"))
		b.Run(piece, func(b *testing.B) {
			for b.Loop() {
				Parse(content, owner)
			}
		})
	}
}
