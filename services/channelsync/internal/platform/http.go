package platform

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	callTimeout   = 20 * time.Second
	maxReplyBytes = 16 << 20
	maxRetryAfter = time.Hour
	// DefaultPause is for a throttle that does not say how long.
	DefaultPause = time.Second
)

// Request is an HTTP call, with a JSON body unless its header says otherwise.
type Request struct {
	Method, URL string
	Query       url.Values
	Header      http.Header
	Body        []byte
}

// form is a request that posts form fields, as OAuth has them.
func form(to string, fields url.Values) Request {
	return Request{Method: http.MethodPost, URL: to, Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, Body: []byte(fields.Encode())}
}

// Reply is an answer of any status but 429, since platforms put their errors under any.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Decode reads the body as JSON.
func (r Reply) Decode(into any) error {
	if err := json.Unmarshal(r.Body, into); err != nil {
		return fmt.Errorf("the platform answered %d with something unexpected: %w", r.Status, err)
	}
	return nil
}

// Err is nil for a 2xx.
func (r Reply) Err() error {
	if r.Status/100 == 2 {
		return nil
	}
	return fmt.Errorf("the platform answered %d %s", r.Status, http.StatusText(r.Status))
}

// NewClient follows no redirect, which would take the secrets along.
func NewClient() *http.Client {
	return &http.Client{
		Timeout:       callTimeout,
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 8, IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Do makes a call. Its errors leave out the URL, in which some platforms want their secrets.
func (s *Session) Do(ctx context.Context, r Request) (Reply, error) {
	if len(r.Query) > 0 {
		r.URL += "?" + r.Query.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return Reply{}, errors.New("the platform's URL is malformed")
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"Tallyport/1 (Language=Go)"}}
	for name, values := range r.Header {
		request.Header.Set(name, values[0])
	}
	response, err := s.Client.Do(request)
	if err != nil {
		return Reply{}, fmt.Errorf("reach the platform: %w", errors.Unwrap(err))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReplyBytes))
	if response.StatusCode == http.StatusTooManyRequests {
		err = &Throttled{Wait: DefaultPause}
		if seconds, _ := strconv.ParseFloat(response.Header.Get("Retry-After"), 64); seconds > 0 {
			err = &Throttled{Wait: time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))}
		}
	}
	return Reply{Status: response.StatusCode, Header: response.Header, Body: body}, err
}

// HMAC is the HMAC-SHA256 of the parts, joined with nothing between them.
func HMAC(key string, parts ...string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(strings.Join(parts, "")))
	return mac.Sum(nil)
}
