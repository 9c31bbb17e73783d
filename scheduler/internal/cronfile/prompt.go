package cronfile

import (
	"regexp"
	"strings"
)

// ourPrefix starts each prompt that the bot writes.
const ourPrefix = "Send this exact message: "

// A language model wrote Istota's prompts, so their wording varies a little.
var (
	anyPrefix = regexp.MustCompile(`^(?i:send (?:this exact|exactly this|the following exact) (?:message|text)|` +
		`(?:reply|respond) (?:with only|only with) (?:this|the following) (?:exact )?(?:text|message))` +
		`(?i:[ ,(–—-]+(?:and )?nothing else\)?| to the user)? *[:.\n]`)
	anyMention = regexp.MustCompile(`^@(?:["“]([^"“”\n]+)["”]|([^\s"“,:;]+))[\s,:;]*`)
)

// prompt is the value of the key `prompt`, taken apart.
type prompt struct {
	prefixed   bool
	addressees []string
	text       string
}

func parsePrompt(text, owner string) prompt {
	message, ours := strings.CutPrefix(text, ourPrefix)
	if !ours {
		text = trim(text)
		prefix := anyPrefix.FindString(text)
		if prefix == "" {
			return prompt{text: text}
		}
		message = text[len(prefix):]
	}
	p := prompt{prefixed: true}
	message = withoutQuotes(strings.TrimLeft(message, " \t\n"))
	for strings.HasPrefix(message, "@") {
		id, rest, found := cutMention(message, owner)
		if !found {
			break
		}
		p.addressees, message = append(p.addressees, id), rest
	}
	p.addressees = unlessOnlyOwner(p.addressees, owner)
	// In the bot's own wording, even the spaces around a text are kept.
	if exact, labelled := strings.CutPrefix(message, languages().label+" "); ours && labelled {
		p.text = exact
	} else {
		p.text = withoutLabel(trim(message))
	}
	return p
}

// withoutQuotes removes quotes from around a whole message that starts with a mention.
func withoutQuotes(message string) string {
	for _, quotes := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}} {
		if strings.HasPrefix(message, quotes[0]+"@") && strings.HasSuffix(trim(message), quotes[1]) {
			return strings.TrimSuffix(trim(message), quotes[1])[len(quotes[0]):]
		}
	}
	return message
}

func cutMention(message, owner string) (id, rest string, found bool) {
	// Istota leaves an id with a space in it unquoted.
	if rest, found := strings.CutPrefix(message[1:], owner+" "); found && owner != "" {
		return owner, strings.TrimLeft(rest, " \n"), true
	}
	match := anyMention.FindStringSubmatch(message)
	if match == nil {
		return "", "", false
	}
	return match[1] + match[2], message[len(match[0]):], true
}

// unlessOnlyOwner returns the addressees as a Job holds them: none for the owner alone.
func unlessOnlyOwner(addressees []string, owner string) []string {
	if len(addressees) == 1 && addressees[0] == owner {
		return nil
	}
	return addressees
}

func withoutLabel(text string) string {
	return trim(text[len(languages().anyLabel.FindString(text)):])
}

// writePrompt returns a job's prompt. One for the assistant has no prefix, unless
// that would lose its addressees or read back as another text.
func writePrompt(j Job, owner string) string {
	if j.Execute && len(j.Addressees) == 0 && j.Text != "" {
		if bare := parsePrompt(j.Text, owner); !bare.prefixed && bare.text == j.Text {
			return j.Text
		}
	}
	addressees := j.Addressees
	if len(addressees) == 0 && isID(owner) {
		addressees = []string{owner}
	}
	var b strings.Builder
	b.WriteString(ourPrefix)
	for _, id := range addressees {
		if !isPlain(id, "_-.@") || strings.HasSuffix(id, ".") {
			id = `"` + id + `"`
		}
		b.WriteString("@" + id + " ")
	}
	b.WriteString(languages().label + when(j.Text != "", " "+j.Text))
	return b.String()
}

// isID reports whether a mention can hold id.
func isID(id string) bool { return id != "" && !strings.ContainsAny(id, "\"“”\n") }
