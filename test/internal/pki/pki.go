// Package pki makes certificates and tokens for tests, in files as a deployment has them.
package pki

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/secret"
)

// Authority signs certificates and tokens.
type Authority struct {
	// CA is its certificate's file, and TokenKeys its public key's.
	CA, TokenKeys string

	dir      string
	cert     *x509.Certificate
	key      *ecdsa.PrivateKey
	tokenKey ed25519.PrivateKey
}

// New makes an authority whose files are in dir.
func New(dir string) (a *Authority, err error) {
	a = &Authority{dir: dir, CA: filepath.Join(dir, "ca.crt"), TokenKeys: filepath.Join(dir, "token.pub")}
	if a.cert, a.key, err = a.sign("ca", &x509.Certificate{IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}); err != nil {
		return nil, err
	}
	private, public, err := access.NewKeys()
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "token.key"), private, 0o600), os.WriteFile(a.TokenKeys, public, 0o600)); err != nil {
		return nil, err
	}
	a.tokenKey, err = access.ReadSigningKey(filepath.Join(dir, "token.key"))
	return a, err
}

// Issue writes a certificate for loopback, good for a server and for a client.
func (a *Authority) Issue(name string) (secret.TLS, error) {
	_, _, err := a.sign(name, &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: []string{"localhost"}})
	return secret.TLS{Cert: filepath.Join(a.dir, name+".crt"), Key: filepath.Join(a.dir, name+".key"), CA: a.CA}, err
}

// Token returns a token that lasts until expiry.
func (a *Authority) Token(id access.Identity, expiry time.Time) (string, error) {
	return access.Sign(a.tokenKey, id, expiry)
}

func (a *Authority) sign(name string, template *x509.Certificate) (*x509.Certificate, *ecdsa.PrivateKey, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	template.Subject, template.NotBefore, template.NotAfter = pkix.Name{CommonName: name}, time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	parent, parentKey := a.cert, a.key
	if parent == nil {
		parent, parentKey = template, key
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, parent, key.Public(), parentKey)
	if err != nil {
		return nil, nil, err
	}
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	cert, certErr := x509.ParseCertificate(signed)
	return cert, key, errors.Join(keyErr, certErr, a.write(name+".crt", "CERTIFICATE", signed), a.write(name+".key", "PRIVATE KEY", private))
}

func (a *Authority) write(name, kind string, der []byte) error {
	return os.WriteFile(filepath.Join(a.dir, name), pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600)
}
