package durable

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"

	"go.temporal.io/sdk/client"
)

// Credentials are for a Temporal cluster or Temporal Cloud. Any of them turns TLS on. The
// certificate and the API key are read anew when used, so they can be replaced without a restart.
type Credentials struct {
	TLS        bool   `name:"temporal-tls" help:"Reach Temporal over TLS. Its other credentials imply this."`
	CA         string `name:"temporal-tls-ca" placeholder:"FILE" help:"Who signed Temporal's certificate, if not an authority that the system trusts."`
	ServerName string `name:"temporal-tls-server-name" placeholder:"NAME" help:"The name in Temporal's certificate, if not that of its address."`
	Cert       string `name:"temporal-tls-cert" and:"temporal-tls" placeholder:"FILE" help:"Client certificate for Temporal."`
	Key        string `name:"temporal-tls-key" and:"temporal-tls" placeholder:"FILE" help:"Its private key."`
	APIKeyFile string `name:"temporal-api-key-file" placeholder:"FILE" help:"API key for Temporal Cloud, or a cluster's bearer token."`
}

// apply reads each file once, so that a wrong one fails the start and not every call.
func (c Credentials) apply(options *client.Options) error {
	if c == (Credentials{}) {
		return nil
	}
	config := &tls.Config{ServerName: c.ServerName}
	if c.CA != "" {
		text, err := os.ReadFile(c.CA)
		if config.RootCAs = x509.NewCertPool(); err == nil && !config.RootCAs.AppendCertsFromPEM(text) {
			err = errors.New("it has no PEM certificate")
		}
		if err != nil {
			return fmt.Errorf("--temporal-tls-ca: %w", err)
		}
	}
	if c.Cert != "" {
		config.GetClientCertificate = c.certificate
		if _, err := c.certificate(nil); err != nil {
			return err
		}
	}
	if c.APIKeyFile != "" {
		options.Credentials = client.NewAPIKeyDynamicCredentials(func(context.Context) (string, error) { return c.apiKey() })
		if _, err := c.apiKey(); err != nil {
			return err
		}
	}
	options.ConnectionOptions.TLS = config
	return nil
}

func (c Credentials) certificate(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
	certificate, err := tls.LoadX509KeyPair(c.Cert, c.Key)
	if err != nil {
		return nil, fmt.Errorf("--temporal-tls-cert and --temporal-tls-key: %w", err)
	}
	return &certificate, nil
}

func (c Credentials) apiKey() (string, error) {
	text, err := os.ReadFile(c.APIKeyFile)
	key := strings.TrimSpace(string(text))
	if err == nil && key == "" {
		err = errors.New("it is empty")
	}
	if err != nil {
		return "", fmt.Errorf("--temporal-api-key-file: %w", err)
	}
	return key, nil
}
