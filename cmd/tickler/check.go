package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"tickler/scheduler"
	"tickler/scheduler/rule"
)

func checkCommand() *cobra.Command {
	var nowFlag, zoneFlag string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Show the reminders, next times and problems of a CRON.md",
		Long: `Check reads a CRON.md, or standard input if FILE is -, and needs no server.
It exits 1 if a problem keeps a reminder from coming. Warnings exit 0.`,
		Example: "  tickler check --tz Europe/Berlin CRON.md",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("check takes one file, as in: tickler check CRON.md")
			}
			return nil
		},
		PreRun: untrapSignals,
		RunE: func(cmd *cobra.Command, args []string) error {
			now, zone, err := timeOfCheck(nowFlag, zoneFlag)
			if err != nil {
				return err
			}
			content, err := readCronFile(args[0], cmd.InOrStdin())
			if err != nil {
				return err
			}
			checked := scheduler.Check(content, now, zone)
			if asJSON {
				err = printCheckJSON(cmd.OutOrStdout(), checked)
			} else {
				err = printCheck(cmd.OutOrStdout(), args[0], checked)
			}
			if err == nil && !checked.OK() {
				return exitStatus(1)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&nowFlag, "now", "", "check as if the file had been saved at this `time`, such as 2027-03-01T10:00:00+07:00 (default: now)")
	cmd.Flags().StringVar(&zoneFlag, "tz", os.Getenv("TICKLER_TIMEZONE"), "the time `zone` to use if the file names none (default: TICKLER_TIMEZONE, else this machine's)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func timeOfCheck(nowFlag, zoneFlag string) (now time.Time, zone *time.Location, err error) {
	now, zone = time.Now(), time.Local
	if nowFlag != "" {
		if now, err = time.Parse(time.RFC3339, nowFlag); err != nil {
			return now, nil, fmt.Errorf("--now: %q is not a time such as 2027-03-01T10:00:00+07:00", nowFlag)
		}
	}
	if zoneFlag != "" {
		if zone, err = rule.LoadZone(zoneFlag); err != nil {
			return now, nil, fmt.Errorf("--tz: %q is not a time zone such as Europe/Berlin or UTC+7", zoneFlag)
		}
	}
	return now, zone, nil
}

// readCronFile reads no more than it takes to see that a file is too large.
func readCronFile(path string, stdin io.Reader) ([]byte, error) {
	source := stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	return io.ReadAll(io.LimitReader(source, scheduler.MaxBytes+1))
}

func printCheck(out io.Writer, path string, checked scheduler.Checked) error {
	w := bufio.NewWriter(out)
	for _, job := range checked.Jobs {
		var marks string
		if job.Job.Schedule.Once {
			marks += " (once)"
		}
		if job.Job.Execute {
			marks += " (for the assistant)"
		}
		if !job.Job.Talk && !job.Job.Email {
			marks += " (not sent anywhere)"
		}
		if job.Job.Disabled {
			marks += " (disabled)"
		}
		fmt.Fprintf(w, "%s%s: %s\n", withoutControls(job.Job.Name), marks, withoutControls(job.Job.Text))
		for _, run := range job.Runs {
			line := strings.Replace(run.At.Format("Mon 02 Jan 2006 15:04:05 MST"), ":00 ", " ", 1)
			if job.Job.Rota && len(run.Addressees) > 0 {
				line += " @" + run.Addressees[0]
			}
			if run.Text != job.Job.Text {
				line += " " + run.Text
			}
			fmt.Fprintln(w, " ", withoutControls(line))
		}
	}
	if len(checked.Jobs) == 0 && len(checked.Problems) == 0 {
		fmt.Fprintln(w, "No jobs, and no problems.")
	}
	for _, problem := range checked.Problems {
		message := problem.Message
		if problem.Job != "" {
			message = problem.Job + ": " + message
		}
		if problem.Warning {
			message = "warning: " + message
		}
		fmt.Fprintf(w, "%s:%d: %s\n", path, problem.Line, withoutControls(message))
	}
	return w.Flush()
}

// withoutControls keeps a text on one line, and from steering the terminal.
func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func printCheckJSON(out io.Writer, checked scheduler.Checked) error {
	type run struct {
		At   string   `json:"at"`
		Text string   `json:"text"`
		To   []string `json:"to"`
	}
	type job struct {
		Name    string   `json:"name"`
		Text    string   `json:"text"`
		Once    bool     `json:"once"`
		Enabled bool     `json:"enabled"`
		Next    []string `json:"next"`
		Runs    []run    `json:"runs"`
	}
	type problem struct {
		Line    int    `json:"line"`
		Job     string `json:"job"`
		Message string `json:"message"`
	}
	result := struct {
		Jobs     []job     `json:"jobs"`
		Problems []problem `json:"problems"`
	}{[]job{}, []problem{}}
	for _, c := range checked.Jobs {
		next, runs := []string{}, []run{}
		for _, r := range c.Runs {
			at := r.At.Format(time.RFC3339)
			next, runs = append(next, at), append(runs, run{at, norm.NFC.String(r.Text), append([]string{}, r.Addressees...)})
		}
		result.Jobs = append(result.Jobs, job{c.Job.Name, norm.NFC.String(c.Job.Text), c.Job.Schedule.Once, !c.Job.Disabled, next, runs})
	}
	for _, p := range checked.Problems {
		result.Problems = append(result.Problems, problem{p.Line, p.Job, p.Message})
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}
