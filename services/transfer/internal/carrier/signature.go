package carrier

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const minSecretBytes = 16

// secret is the key of a subscription. With no carrier, it signs for any.
type secret struct {
	carrier string
	key     []byte
}

// Secrets are the keys of the subscriptions that carriers send events under.
type Secrets []secret

// ParseSecrets takes each as NAME:BASE64. One that stands alone needs no name. Its error reads on
// after the name of the setting.
func ParseSecrets(texts []string) (Secrets, error) {
	var secrets Secrets
	for _, text := range texts {
		name, encoded, named := strings.Cut(strings.TrimSpace(text), ":")
		if !named {
			name, encoded = "", name
		}
		if name == "" && len(texts) > 1 {
			return nil, errors.New("has several secrets, so each needs its carrier's name, as in maersk:BASE64")
		}
		key, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil || len(key) < minSecretBytes {
			return nil, fmt.Errorf("must be %d bytes or more in base64, as from `openssl rand -base64 32`", minSecretBytes)
		}
		secrets = append(secrets, secret{name, key})
	}
	return secrets, nil
}

// Signed reports whether a Notification-Signature header is the body's HMAC under a secret of the carrier.
// DCSA signs no time, so a message can be replayed: its events are then repeats.
func (s Secrets) Signed(carrier string, body []byte, header string) bool {
	algorithm, digits, _ := strings.Cut(strings.TrimSpace(header), "=")
	signature, err := hex.DecodeString(digits)
	if err != nil || !strings.EqualFold(algorithm, "sha256") {
		return false
	}
	return slices.ContainsFunc(s, func(each secret) bool {
		if each.carrier != "" && each.carrier != carrier {
			return false
		}
		mac := hmac.New(sha256.New, each.key)
		mac.Write(body)
		return hmac.Equal(mac.Sum(nil), signature)
	})
}
