package platform

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

// uploadTimeout is as long as a presigned address lasts.
const uploadTimeout = 5 * time.Minute

// Upload puts a document at a presigned address, which is sent no token.
func (s *Session) Upload(ctx context.Context, address, contentType string, body []byte) error {
	err := CheckPresigned(address)
	if err != nil {
		return err
	}
	patient := *s.Client
	patient.Timeout = uploadTimeout
	request := Request{Method: http.MethodPut, URL: address, Header: http.Header{"Content-Type": {contentType}}, Body: body}
	reply, err := (&Session{Client: &patient}).Do(ctx, request)
	if err == nil {
		err = reply.Err()
	}
	if err != nil {
		return fmt.Errorf("upload a document: %w", err)
	}
	return nil
}
