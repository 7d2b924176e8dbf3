package server

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/secret"
)

// Security holds the settings that say who may call a server, and how it calls others.
type Security struct {
	TLSCert          string        `name:"tls-cert" and:"tls" placeholder:"FILE" help:"Serve TLS with this certificate, and present it to other services."`
	TLSKey           string        `name:"tls-key" and:"tls" placeholder:"FILE" help:"The certificate's private key."`
	TLSCA            string        `name:"tls-ca" placeholder:"FILE" help:"Trust these authorities, and not the system's, when calling other services."`
	TLSClientCA      string        `name:"tls-client-ca" placeholder:"FILE" help:"Take only clients with a certificate from these authorities."`
	Access           access.Config `embed:""`
	ServiceTokenFile string        `placeholder:"FILE" help:"The token, of the role service, to present to services that run apart."`
	Insecure         bool          `help:"Allow addresses other than loopback without TLS or without tokens."`
}

// security is those settings, loaded. Each part is nil where it is not asked for.
type security struct {
	guard            *access.Guard
	grpcTLS, httpTLS *tls.Config
	// callingTLS is never nil; callsWithTLS says whether other services are called with it.
	callingTLS   *tls.Config
	callsWithTLS bool
	serviceToken func() string
	insecure     bool
}

func loadSecurity(config Security, log *slog.Logger) (s security, err error) {
	if config.TLSClientCA != "" && config.TLSCert == "" {
		return s, fmt.Errorf("--tls-client-ca needs --tls-cert and --tls-key")
	}
	s.insecure, s.callsWithTLS = config.Insecure, config.TLSCert != "" || config.TLSCA != ""
	if s.grpcTLS, err = (secret.TLS{Cert: config.TLSCert, Key: config.TLSKey, CA: config.TLSClientCA}).Server("h2"); err != nil {
		return s, err
	}
	if s.grpcTLS != nil { // platforms and browsers have no client certificate
		s.httpTLS = &tls.Config{GetCertificate: s.grpcTLS.GetCertificate}
	}
	if s.callingTLS, err = (secret.TLS{Cert: config.TLSCert, Key: config.TLSKey, CA: config.TLSCA}).Client(); err != nil {
		return s, err
	}
	if config.ServiceTokenFile != "" {
		if s.serviceToken, err = secret.Token(config.ServiceTokenFile); err != nil {
			return s, fmt.Errorf("--service-token-file: %w", err)
		}
	}
	s.guard, err = access.NewGuard(config.Access, log)
	return s, err
}

// bind listens on an address, unless that would expose a server that is not secured.
func (s security) bind(ctx context.Context, address string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("listen on %s: %w", address, err)
	}
	if !resolved.IP.IsLoopback() && !s.insecure && (s.guard == nil || s.grpcTLS == nil) {
		return nil, fmt.Errorf("refusing to listen on %s: it is not a loopback address, so it needs --tls-cert, and --token-keys or --oidc-issuer; or pass --insecure", address)
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", resolved.String())
}
