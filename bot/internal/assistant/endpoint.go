package assistant

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	"tickler/config"
)

// endpoint is an OpenAI-compatible chat completions API.
type endpoint config.Assistant

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// client follows no redirect: it would send the prompt somewhere that the operator did not name.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (e endpoint) run(ctx context.Context, prompt Prompt) (string, error) {
	request, err := e.request(ctx, prompt)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", fmt.Errorf("the assistant cannot be reached: %s", cause(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		// Only the status: error bodies quote keys and prompts.
		return "", fmt.Errorf("the assistant answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxOutput+1))
	if err != nil {
		return "", fmt.Errorf("the assistant's answer broke off: %s", cause(err))
	}
	if len(body) > maxOutput {
		return "", errOutputTooLarge
	}
	var completion struct {
		Choices []struct{ Message struct{ Content content } }
	}
	if json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 {
		return "", errors.New("the assistant's answer is not a chat completion")
	}
	return string(completion.Choices[0].Message.Content), nil
}

// content is the text of an answer, which comes as a string or as a list of chunks.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var chunks []struct {
		Type string
		Text json.RawMessage // not a string in every type of chunk
	}
	if json.Unmarshal(data, &chunks) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	var whole strings.Builder
	for _, chunk := range chunks {
		var text string
		if (chunk.Type == "text" || chunk.Type == "output_text") && json.Unmarshal(chunk.Text, &text) == nil {
			whole.WriteString(text)
		}
	}
	*c = content(whole.String())
	return nil
}

// cause names a network failure. The error's own text has the endpoint's address, which is not for users.
func cause(err error) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "its host name was not found"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "its certificate is not trusted"
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error()
	}
	return "the connection failed"
}

func (e endpoint) request(ctx context.Context, prompt Prompt) (*http.Request, error) {
	body, err := json.Marshal(struct {
		Model    string        `json:"model"`
		Messages []chatMessage `json:"messages"`
	}{e.Model, []chatMessage{{"system", systemPrompt(prompt.Zone)}, {"user", prompt.Text}}})
	if err != nil {
		return nil, err
	}
	const route = "/chat/completions"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(e.URL, route)+route, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the assistant's address is not a URL")
	}
	request.Close = true // runs are rare, so no connection is kept
	request.Header.Set("Content-Type", "application/json")
	if e.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+e.APIKey.Reveal())
	}
	return request, nil
}

// systemPrompt tells the model what a command learns from its environment and the clock.
func systemPrompt(zoneName string) string {
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		zone = time.UTC
	}
	return fmt.Sprintf("The user scheduled this request earlier, and it is due now: %s, time zone %s. "+
		"Your answer reaches them as one plain-text message, and they cannot reply. Answer in their language.",
		time.Now().In(zone).Format("Monday 2 January 2006, 15:04"), zone)
}
