package carrier

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

const minSecretBytes = 16

// Secrets are the keys of the subscriptions that carriers send events under.
type Secrets [][]byte

// ParseSecrets takes them as a subscription has them, in base64. Its error reads on after the
// name of the setting.
func ParseSecrets(texts []string) (Secrets, error) {
	var secrets Secrets
	for _, text := range texts {
		secret, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
		if err != nil || len(secret) < minSecretBytes {
			return nil, fmt.Errorf("must be %d bytes or more in base64, as from `openssl rand -base64 32`", minSecretBytes)
		}
		secrets = append(secrets, secret)
	}
	return secrets, nil
}

// Signed reports whether a Notification-Signature header is the body's HMAC under one of the secrets.
// DCSA signs no time, so a message can be replayed: its events are then repeats.
func (s Secrets) Signed(body []byte, header string) bool {
	algorithm, digits, _ := strings.Cut(strings.TrimSpace(header), "=")
	signature, err := hex.DecodeString(digits)
	if err != nil || !strings.EqualFold(algorithm, "sha256") {
		return false
	}
	return slices.ContainsFunc(s, func(secret []byte) bool {
		mac := hmac.New(sha256.New, secret)
		mac.Write(body)
		return hmac.Equal(mac.Sum(nil), signature)
	})
}
