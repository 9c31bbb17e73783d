package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tickler/bot"
	"tickler/config"
	"tickler/scheduler/rule"
)

// longestLine bounds a line of --jsonl. Talk's longest message fits many times over.
const longestLine = 4 << 20

// parseInput is a message and its circumstances: the flags, or a line of --jsonl.
type parseInput struct {
	Text    *string  `json:"text"`
	Now     string   `json:"now"`
	Zone    string   `json:"tz"`
	History []string `json:"history"`
}

func parseCommand() *cobra.Command {
	var flags parseInput
	var lines, explain bool
	cmd := &cobra.Command{
		Use:   "parse [flags] TEXT",
		Short: "Show how a message is understood, as JSON",
		Long: `Parse reads a message as the bot does in chat, with no server, and prints it as
JSON. If the time or the title is missing, it prints the bot's question and exits 3.

With --jsonl it answers each line of standard input with one line. A line has
"text", and may have "now", "tz" and "history" (the user's earlier messages).`,
		Example: `  tickler parse "remind me tomorrow at 3pm to call the dentist"
  tickler parse --tz Asia/Ho_Chi_Minh "9h sáng mai họp team"
  tickler parse --explain "remind me friday at 6 to call Ann"
  echo '{"text":"3pm","history":["remind me tomorrow to call Ann"]}' | tickler parse --jsonl`,
		PreRun: untrapSignals,
		RunE: func(cmd *cobra.Command, args []string) error {
			if lines == (len(args) > 0) {
				return errors.New("give either a message or --jsonl (see tickler parse --help)")
			}
			now, err := flags.moment()
			if err != nil {
				return err
			}
			if lines {
				return parseLines(cmd.InOrStdin(), cmd.OutOrStdout(), flags)
			}
			defaultGCPercent(parseGCPercent)
			text := strings.Join(args, " ")
			if explain {
				_, err := fmt.Fprint(cmd.OutOrStdout(), bot.Explain(text, now))
				return err
			}
			parsed, err := bot.Parse(text, now)
			if err != nil {
				return err
			}
			if _, err := fmt.Fprintln(cmd.OutOrStdout(), parsed.Output); err != nil || parsed.Missing == nil {
				return err
			}
			return exitStatus(3)
		},
	}
	cmd.Flags().StringVar(&flags.Now, "now", "", "when the message is sent, in RFC 3339 (default: now)")
	cmd.Flags().StringVar(&flags.Zone, "tz", "", "the user's time zone (default: the offset of --now, else the host's)")
	cmd.Flags().BoolVar(&lines, "jsonl", false, "answer each JSON line of standard input")
	cmd.Flags().BoolVar(&explain, "explain", false, "show which grammar rules read which words, and why the bot would ask")
	cmd.MarkFlagsMutuallyExclusive("jsonl", "explain")
	return cmd
}

// moment is the time of the message, in the user's zone.
func (in parseInput) moment() (now time.Time, err error) {
	now, name := time.Now().In(config.HostZone(os.Getenv("TZ"))), in.Zone
	if in.Now != "" {
		if now, err = time.Parse(time.RFC3339, in.Now); err != nil {
			return now, fmt.Errorf("now is %q, which is not a time like 2027-03-01T10:00:00+07:00", in.Now)
		}
		name = cmp.Or(name, now.Format("-07:00"))
	}
	if name == "" {
		return now, nil
	}
	zone, err := rule.LoadZone(name)
	if err != nil {
		return now, fmt.Errorf("tz: %w", err)
	}
	return now.In(zone), nil
}

// parseLines answers every line, a bad one with an error line. It fails at the end
// if there was one.
func parseLines(in io.Reader, out io.Writer, defaults parseInput) error {
	reader, encoder := bufio.NewReaderSize(in, longestLine), json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	bad := 0
	for number := 1; ; number++ {
		line, err := reader.ReadSlice('\n')
		tooLong := false
		for errors.Is(err, bufio.ErrBufferFull) {
			tooLong = true
			_, err = reader.ReadSlice('\n')
		}
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return fmt.Errorf("reading standard input: %w", err)
		case len(line) == 0 && bad > 0:
			return fmt.Errorf("%d of %d lines could not be read", bad, number-1)
		case len(line) == 0:
			return nil
		}
		parsed, err := parseLine(line, tooLong, defaults)
		if err != nil {
			bad++
			err = encoder.Encode(map[string]string{"error": fmt.Sprintf("line %d: %v", number, err)})
		} else {
			err = encoder.Encode(parsed)
		}
		if err != nil {
			return err
		}
	}
}

func parseLine(line []byte, tooLong bool, in parseInput) (bot.Parsed, error) {
	if tooLong {
		return bot.Parsed{}, fmt.Errorf("longer than %d MiB", longestLine>>20)
	}
	err := json.Unmarshal(bytes.TrimPrefix(line, []byte("\uFEFF")), &in)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return bot.Parsed{}, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mistyped.Field, "a line"), mistyped.Value)
	} else if err != nil {
		return bot.Parsed{}, fmt.Errorf(`not a JSON object with "text": %w`, err)
	}
	if in.Text == nil {
		return bot.Parsed{}, errors.New(`"text" is missing`)
	}
	now, err := in.moment()
	if err != nil {
		return bot.Parsed{}, err
	}
	return bot.Parse(*in.Text, now, in.History...)
}
