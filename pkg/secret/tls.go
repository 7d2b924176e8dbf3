package secret

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
)

// TLS names the PEM files of one end of a connection. Any may be empty.
type TLS struct {
	// Cert and Key are this end's own, and are watched.
	Cert, Key string
	// CA holds the authorities that vouch for the other end.
	CA string
}

// Client trusts CA, or the system's authorities without it, and presents Cert if asked to.
func (t TLS) Client() (*tls.Config, error) {
	own, authorities, err := t.load()
	if err != nil {
		return nil, err
	}
	config := &tls.Config{RootCAs: authorities}
	if own != nil {
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return own(), nil }
	}
	return config, nil
}

// Server presents Cert, and with a CA takes only clients that it vouches for. Without a Cert it is nil.
func (t TLS) Server(protocols ...string) (*tls.Config, error) {
	own, authorities, err := t.load()
	if own == nil {
		return nil, err
	}
	config := &tls.Config{NextProtos: protocols, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return own(), nil }}
	if authorities != nil {
		config.ClientCAs, config.ClientAuth = authorities, tls.RequireAndVerifyClientCert
	}
	return config, nil
}

func (t TLS) load() (own func() *tls.Certificate, authorities *x509.CertPool, err error) {
	if t.CA != "" {
		text, err := os.ReadFile(t.CA)
		if err != nil {
			return nil, nil, err
		}
		if authorities = x509.NewCertPool(); !authorities.AppendCertsFromPEM(text) {
			return nil, nil, fmt.Errorf("%s holds no PEM certificate", t.CA)
		}
	}
	if t.Cert != "" {
		own, err = Watch(func() (*tls.Certificate, error) {
			pair, err := tls.LoadX509KeyPair(t.Cert, t.Key)
			if err != nil {
				return nil, fmt.Errorf("load the certificate %s with the key %s: %w", t.Cert, t.Key, err)
			}
			return &pair, nil
		})
	}
	return own, authorities, err
}
