package access

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/tallyport/tallyport/pkg/caller"
)

// ownIssuer is the issuer and the audience of the tokens that Sign makes.
const ownIssuer = "tallyport"

// claims are Tallyport's own. They are prefixed so that an issuer's "role" means nothing here.
// An Audience is one string or a list of them, as issuers write either.
type claims struct {
	Role       Role         `json:"tallyport_role"`
	Channels   jwt.Audience `json:"tallyport_channels,omitempty"`
	Warehouses jwt.Audience `json:"tallyport_warehouses,omitempty"`
	Site       jwt.Audience `json:"tallyport_site,omitempty"`
	Rider      jwt.Audience `json:"tallyport_rider,omitempty"`
}

func (c claims) identity(subject string) Identity {
	return Identity{Subject: caller.ID(subject), Role: c.Role, Scope: NewScope(c.Channels, c.Warehouses, c.Site, c.Rider)}
}

// Sign returns a token for the identity.
func Sign(key ed25519.PrivateKey, id Identity, expiry time.Time) (string, error) {
	if err := id.check(); err != nil {
		return "", fmt.Errorf("no server would take this token: %w", err)
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.EdDSA, Key: key}, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", err
	}
	standard := jwt.Claims{
		Issuer: ownIssuer, Audience: jwt.Audience{ownIssuer}, Subject: string(id.Subject),
		IssuedAt: jwt.NewNumericDate(time.Now()), Expiry: jwt.NewNumericDate(expiry),
		ID: rand.Text(), // two that are made in one second can be revoked apart
	}
	own := claims{Role: id.Role, Channels: id.Scope[ByChannel], Warehouses: id.Scope[ByWarehouse], Site: id.Scope[BySite], Rider: id.Scope[ByRider]}
	return jwt.Signed(signer).Claims(standard).Claims(own).Serialize()
}

// NewKeys returns a key that signs tokens and the key that verifies them, both as PEM.
func NewKeys() (private, public []byte, err error) {
	verifying, signing, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, nil, err
	}
	if private, err = x509.MarshalPKCS8PrivateKey(signing); err != nil {
		return nil, nil, err
	}
	public, err = x509.MarshalPKIXPublicKey(verifying)
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public}), err
}

// ReadSigningKey reads the private key that NewKeys made.
func ReadSigningKey(path string) (ed25519.PrivateKey, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if block, _ := pem.Decode(text); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes) // nil if it fails
		if key, ok := parsed.(ed25519.PrivateKey); ok {
			return key, nil
		}
	}
	return nil, fmt.Errorf("%s is not an Ed25519 private key in PEM: make one with `tallyport token keygen`", path)
}
