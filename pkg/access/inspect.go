package access

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

const tokenIDBytes = 16

// TokenID names a token, and is no secret. It is a hash of the claims as they were signed: so a token
// from any issuer has one, and keeps it under another signature or another spelling in base64.
type TokenID string

// ParseTokenID refuses what cannot be an id, since revoking that would end nothing.
func ParseTokenID(text string) (TokenID, error) {
	hash, err := hex.DecodeString(text)
	if err != nil || len(hash) != tokenIDBytes {
		return "", fmt.Errorf("a token's id is %d hexadecimal digits", 2*tokenIDBytes)
	}
	return TokenID(strings.ToLower(text)), nil
}

// Token is what a token says of itself.
type Token struct {
	Identity
	ID     TokenID
	Issuer string
	// IssueTime is zero if the token does not say.
	IssueTime, Expiry time.Time
}

// Inspect reads a token without verifying it.
func Inspect(text string) (Token, error) {
	signed, err := jose.ParseSignedCompact(text, algorithms)
	if err != nil {
		return Token{}, errors.New("the token is not a JWT signed with a public-key algorithm")
	}
	payload := signed.UnsafePayloadWithoutVerification()
	var standard jwt.Claims
	var own claims
	err = errors.Join(json.Unmarshal(payload, &standard), json.Unmarshal(payload, &own))
	if err != nil {
		return Token{}, fmt.Errorf("the token's claims cannot be read: %w", err)
	}
	hash := sha256.Sum256(payload)
	return Token{
		Identity: own.identity(standard.Subject), ID: TokenID(hex.EncodeToString(hash[:tokenIDBytes])),
		Issuer: standard.Issuer, IssueTime: standard.IssuedAt.Time(), Expiry: standard.Expiry.Time(),
	}, nil
}
