package durable

import (
	"context"
	"fmt"

	"go.temporal.io/sdk/client"

	"github.com/tallyport/tallyport/pkg/secret"
)

// Credentials are for a Temporal cluster or Temporal Cloud. Any of them turns TLS on. The
// certificate and the API key can be replaced without a restart.
type Credentials struct {
	TLS        bool   `name:"temporal-tls" help:"Reach Temporal over TLS. Its other credentials imply this."`
	CA         string `name:"temporal-tls-ca" placeholder:"FILE" help:"Who signed Temporal's certificate, if not an authority that the system trusts."`
	ServerName string `name:"temporal-tls-server-name" placeholder:"NAME" help:"The name in Temporal's certificate, if not that of its address."`
	Cert       string `name:"temporal-tls-cert" and:"temporal-tls" placeholder:"FILE" help:"Client certificate for Temporal."`
	Key        string `name:"temporal-tls-key" and:"temporal-tls" placeholder:"FILE" help:"Its private key."`
	APIKeyFile string `name:"temporal-api-key-file" placeholder:"FILE" help:"API key for Temporal Cloud, or a cluster's bearer token."`
}

func (c Credentials) apply(options *client.Options) error {
	if c == (Credentials{}) {
		return nil
	}
	config, err := secret.TLS{Cert: c.Cert, Key: c.Key, CA: c.CA}.Client()
	if err != nil {
		return fmt.Errorf("TLS for Temporal: %w", err)
	}
	config.ServerName, options.ConnectionOptions.TLS = c.ServerName, config
	if c.APIKeyFile == "" {
		return nil
	}
	key, err := secret.Token(c.APIKeyFile)
	if err != nil {
		return fmt.Errorf("--temporal-api-key-file: %w", err)
	}
	options.Credentials = client.NewAPIKeyDynamicCredentials(func(context.Context) (string, error) { return key(), nil })
	return nil
}
