package platform

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"
)

// downloadTimeout covers the reading of a large document, and what is done with it meanwhile.
const downloadTimeout = 15 * time.Minute

// CheckPresigned refuses an address that a platform has named, unless it is https or on loopback.
// Such an address is a secret, so the error leaves it out.
func CheckPresigned(address string) error {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.User != nil {
		return errors.New("the platform named a malformed address for a document")
	}
	loopback := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	if u.Scheme == "https" || u.Scheme == "http" && loopback {
		return nil
	}
	return errors.New("the platform named an address for a document that is not https")
}

// Download starts to read a presigned address, which is sent no token. The caller closes the body.
func (s *Session) Download(ctx context.Context, address string) (*http.Response, error) {
	err := CheckPresigned(address)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return nil, errors.New("the document's address is malformed")
	}
	patient := *s.Client
	patient.Timeout = downloadTimeout
	response, err := patient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("download a document: %w", errors.Unwrap(err))
	}
	err = Reply{Status: response.StatusCode}.Err()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("download a document: %w", err), response.Body.Close())
	}
	return response, nil
}
