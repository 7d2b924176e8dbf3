// Package webhook signs and checks Standard Webhooks.
package webhook

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Signer holds one secret.
type Signer struct{ *standardwebhooks.Webhook }

// NewSigner's error reads on after the name of the setting.
func NewSigner(secret string) (Signer, error) {
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil || secret == "" {
		return Signer{}, errors.New("must be base64, perhaps after whsec_")
	}
	return Signer{signer}, nil
}

// Stamp sets the headers of a message. One that is sent again keeps its id.
func (s Signer) Stamp(header http.Header, id string, body []byte) error {
	now := time.Now()
	signature, err := s.Sign(id, now, body)
	header.Set("Webhook-Id", id)
	header.Set("Webhook-Timestamp", fmt.Sprint(now.Unix()))
	header.Set("Webhook-Signature", signature)
	return err
}
