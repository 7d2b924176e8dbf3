// Package notify tells a webhook of new findings and tickets, all that there are in one message.
package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/webhook"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

const (
	maxListed   = 10
	sendTimeout = 10 * time.Second
)

// Config says where to tell, and how.
type Config struct {
	URL      string        `name:"notify-url" placeholder:"URL" help:"Webhook that is told of new findings and tickets."`
	Format   string        `name:"notify-format" enum:"json,dingtalk,slack" default:"json" help:"json (signed as a Standard Webhook), dingtalk or slack."`
	Secret   string        `name:"notify-secret" help:"The secret that signs messages. The json format needs one, and dingtalk may have one."`
	Interval time.Duration `name:"notify-interval" default:"30s" help:"The least time between two messages."`
}

// Check refuses settings that could never send. Its errors hold no secret, which the URL is too.
func (c Config) Check() error {
	if c.URL == "" {
		return nil
	}
	if target, err := url.Parse(c.URL); err != nil || target.Host == "" || !strings.HasPrefix(target.Scheme, "http") {
		return errors.New("--notify-url must be an http or https URL")
	}
	if _, err := webhook.NewSigner(c.Secret); c.Format == "json" && err != nil {
		return fmt.Errorf("--notify-secret is needed for the format json, and %w", err)
	}
	return nil
}

// message is the format json.
type message struct {
	Type string `json:"type"`
	// Findings and Tickets count them by kind, and First lists some.
	Findings map[string]int `json:"findings"`
	Tickets  map[string]int `json:"tickets"`
	First    []item         `json:"first"`
}

type item struct {
	Type    string `json:"type"`
	ID      int64  `json:"id"`
	About   string `json:"about,omitzero"`
	Summary string `json:"summary"`
}

func compose(news []store.News) message {
	m := message{Type: "reconciliation.news", Findings: map[string]int{}, Tickets: map[string]int{}}
	for _, n := range news {
		counts, kind := m.Findings, "finding"
		if n.Ticket {
			counts, kind = m.Tickets, "ticket"
		}
		if counts[strings.ToUpper(string(n.Kind))]++; len(m.First) < maxListed {
			m.First = append(m.First, item{Type: kind, ID: n.ID, About: n.About, Summary: n.Summary})
		}
	}
	return m
}

func (m message) text() string {
	lines := []string{"Tallyport has news."}
	for i, counts := range []map[string]int{m.Findings, m.Tickets} {
		for _, kind := range slices.Sorted(maps.Keys(counts)) {
			lines = append(lines, fmt.Sprintf("%s of %s: %d", []string{"Findings", "Tickets"}[i], kind, counts[kind]))
		}
	}
	for _, first := range m.First {
		lines = append(lines, fmt.Sprintf("- %s %d %s: %s", first.Type, first.ID, first.About, first.Summary))
	}
	return strings.Join(lines, "\n")
}

// slackEscapes keep an order's id from being read as a mention or a link.
var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func (c Config) body(m message) ([]byte, error) {
	type content struct {
		Content string `json:"content"`
	}
	switch c.Format {
	case "slack":
		return json.Marshal(struct {
			Text     string `json:"text"`
			Markdown bool   `json:"mrkdwn"`
		}{Text: slackEscapes.Replace(m.text())})
	case "dingtalk":
		return json.Marshal(struct {
			Type string  `json:"msgtype"`
			Text content `json:"text"`
		}{"text", content{m.text()}})
	default:
		return json.Marshal(m)
	}
}

func (c Config) sign(request *http.Request, body []byte) error {
	switch now := time.Now(); {
	case c.Format == "dingtalk" && c.Secret != "":
		mac := hmac.New(sha256.New, []byte(c.Secret))
		fmt.Fprintf(mac, "%d\n%s", now.UnixMilli(), c.Secret)
		query := request.URL.Query()
		query.Set("timestamp", fmt.Sprint(now.UnixMilli()))
		query.Set("sign", base64.StdEncoding.EncodeToString(mac.Sum(nil)))
		request.URL.RawQuery = query.Encode()
	case c.Format == "json":
		signer, err := webhook.NewSigner(c.Secret)
		if err != nil {
			return err
		}
		return signer.Stamp(request.Header, fmt.Sprintf("news_%.16x", sha256.Sum256(body)), body)
	}
	return nil
}

// Send tells of the news. With no URL, or no news, there is nothing to do.
func (c Config) Send(ctx context.Context, news []store.News) error {
	if c.URL == "" || len(news) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	body, bodyErr := c.body(compose(news))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL, bytes.NewReader(body))
	if err := errors.Join(bodyErr, err); err != nil {
		return err
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	if err := c.sign(request, body); err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("reach the webhook: %w", errors.Unwrap(err)) // without the URL
	}
	defer response.Body.Close()
	// DingTalk refuses inside a 200.
	var refusal struct {
		Code    int    `json:"errcode"`
		Message string `json:"errmsg"`
	}
	if c.Format == "dingtalk" {
		err = json.NewDecoder(io.LimitReader(response.Body, 4<<10)).Decode(&refusal)
	}
	if response.StatusCode/100 != 2 || refusal.Code != 0 {
		return fmt.Errorf("the webhook answered %s %s", response.Status, refusal.Message)
	}
	return err
}
