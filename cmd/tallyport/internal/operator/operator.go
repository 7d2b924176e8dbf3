// Package operator holds the commands that read from a running Tallyport, make tokens or evaluate
// the model, and what every command that calls a server shares.
package operator

import (
	"errors"
	"fmt"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/secret"
)

const callerName = "tallyport-cli"

// PageSize is the most items that a list call returns.
const PageSize = 1000

// Remote holds the flags that say where Tallyport runs, and who calls it.
type Remote struct {
	Address string `default:"127.0.0.1:7070" placeholder:"ADDR" setting:"" help:"Where Tallyport listens (${default})."`
	Token   string `placeholder:"JWT" setting:"" help:"Your token. Give it in the variable, which other users cannot see."`
	TLS     bool   `name:"tls" setting:"" help:"Connect with TLS. The next two flags imply it."`
	TLSCA   string `name:"tls-ca" placeholder:"FILE" setting:"" help:"Trust these authorities, and not the system's."`
	TLSCert string `name:"tls-cert" and:"tls" placeholder:"FILE" setting:"" help:"Your client certificate."`
	TLSKey  string `name:"tls-key" and:"tls" placeholder:"FILE" setting:"" help:"Its private key."`
}

// Connect returns a client. Where there are no tokens, its calls are recorded as the command line's.
func (r Remote) Connect() (*client.Client, error) { return r.ConnectSplit(client.Addresses{}) }

// ConnectSplit is Connect where some services are not at --address.
func (r Remote) ConnectSplit(at client.Addresses) (*client.Client, error) {
	options := []grpc.DialOption{client.WithCaller(callerName)}
	if token := strings.TrimSpace(r.Token); token != "" {
		options = append(options, client.WithToken(token))
	}
	if r.TLS || r.TLSCA != "" || r.TLSCert != "" {
		config, err := secret.TLS{Cert: r.TLSCert, Key: r.TLSKey, CA: r.TLSCA}.Client()
		if err != nil {
			return nil, err
		}
		options = append(options, client.WithTLS(config))
	}
	at.Default = r.Address
	return client.NewSplit(at, options...)
}

// Remotes is Remote for a command that also needs SKU mapping.
type Remotes struct {
	Remote            `embed:""`
	SKUMappingAddress string `name:"sku-mapping-address" placeholder:"ADDR" setting:"" help:"Where SKU mapping listens, if not at --address."`
}

// Connect returns a client that reaches each service where it runs.
func (r Remotes) Connect() (*client.Client, error) {
	return r.ConnectSplit(client.Addresses{SKUMapping: r.SKUMappingAddress})
}

// Reporting is Remote for a command that calls the reporting service.
type Reporting struct {
	Remote           `embed:""`
	ReportingAddress string `placeholder:"ADDR" setting:"" help:"Where reporting listens, if not at --address."`
}

// Connect returns a client that reaches each service where it runs.
func (r Reporting) Connect() (*client.Client, error) {
	return r.ConnectSplit(client.Addresses{Reporting: r.ReportingAddress})
}

// fieldsAsFlags rewords the services' advice, which names the fields of a request.
var fieldsAsFlags = strings.NewReplacer("accept_shortfall", "--accept-shortfall", "component_lots", "--component-lot")

// Explain words an error for a person, without gRPC's wrapping.
func Explain(err error) string {
	failure, remote := errors.AsType[interface {
		error
		GRPCStatus() *status.Status
	}](err)
	switch {
	case !remote:
		return err.Error()
	case failure.GRPCStatus().Code() == codes.Unavailable && client.Reason(failure) == commonv1.ErrorReason_ERROR_REASON_UNSPECIFIED:
		return fmt.Sprintf("cannot reach Tallyport: start it with `tallyport dev`, or pass --address, and --tls if it has TLS (%s)", failure.GRPCStatus().Message())
	case failure.GRPCStatus().Code() == codes.Unauthenticated:
		return failure.GRPCStatus().Message() + "; this command sends the one in TALLYPORT_TOKEN"
	case strings.HasPrefix(failure.GRPCStatus().Message(), "unknown service tallyport.reporting."):
		return "reporting does not run at this address: pass --reporting-address, or start `serve all` with --reporting-database-url"
	case strings.HasPrefix(failure.GRPCStatus().Message(), "unknown service"):
		return failure.GRPCStatus().Message() + ": it runs at another address; see --help"
	default:
		return fieldsAsFlags.Replace(failure.GRPCStatus().Message())
	}
}
