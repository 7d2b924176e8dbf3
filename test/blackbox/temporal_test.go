package blackbox

import (
	"crypto/tls"
	"net"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tallyport/tallyport/test/internal/pki"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// startFront ends TLS for Temporal, and passes on the calls that admit allows.
func startFront(t *testing.T, config *tls.Config, admit func(method string, headers metadata.MD) bool) string {
	conn := dial(t, sharedStack.Temporal.Address())
	front := grpc.NewServer(grpc.Creds(credentials.NewTLS(config)), grpc.WaitForHandlers(true), grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		method, _ := grpc.MethodFromServerStream(stream)
		headers, _ := metadata.FromIncomingContext(stream.Context())
		if !admit(method, headers) {
			return status.Error(codes.PermissionDenied, "Request unauthorized.")
		}
		delete(headers, "grpc-accept-encoding")
		var request, response emptypb.Empty // which keep every field, as unknown
		if err := stream.RecvMsg(&request); err != nil {
			return err
		}
		if err := conn.Invoke(metadata.NewOutgoingContext(stream.Context(), headers), method, &request, &response); err != nil {
			return err
		}
		return stream.SendMsg(&response)
	}))
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", anyPort))(t)
	served := later(func() error { return front.Serve(listener) })
	t.Cleanup(func() {
		front.Stop()
		_, _ = served(), conn.Close()
	})
	return listener.Addr().String()
}

func TestTemporalTakesANamespaceAndCredentials(t *testing.T) {
	v := newShop(t, nil).voyage(stock{"MUG": 5})
	d := v.shop.deployment
	v.temporal("operator", "namespace", "create", "--namespace", d.Name)
	authority := must(pki.New(t.TempDir()))(t)
	theirs, ours := must(authority.Issue("temporal"))(t), must(authority.Issue("tallyport"))(t)
	stranger := must(must(pki.New(t.TempDir()))(t).Issue("tallyport"))(t)
	serve := func(front string, flags ...string) *rig.Process {
		process := startProcess(t, d.Env(), append([]string{
			"serve", "transfer", "--inventory-address", v.shop.node.address, "--dispatch-address", v.dispatch.address,
			"--temporal-address", front, "--temporal-namespace", d.Name, "--temporal-tls-ca", authority.CA, "--temporal-tls-server-name", "localhost",
		}, flags...)...)
		v = v.at(process.Address)
		return process
	}
	replace := func(path, text string) {
		ok(t, os.WriteFile(path+".new", []byte(text), 0o600))
		ok(t, os.Rename(path+".new", path))
	}
	read := func(path string) string { return string(must(os.ReadFile(path))(t)) }

	// A cluster, which asks for a certificate.
	cluster := startFront(t, must(theirs.Server())(t), func(string, metadata.MD) bool { return true })
	process := serve(cluster, "--temporal-tls-cert", stranger.Cert, "--temporal-tls-key", stranger.Key)
	wantReason(t, v.as("create").create(lines{"MUG": 5}), "UNAVAILABLE")
	replace(stranger.Cert, read(ours.Cert))
	replace(stranger.Key, read(ours.Key))
	eventually(t, "the new certificate is used", func() bool { return v.as("create").create(lines{"MUG": 5}) == nil })
	contains(t, v.temporal("workflow", "describe", "--namespace", d.Name, "--workflow-id", "transfer/"+v.id), d.Name+"-transfer")
	ok(t, process.Stop())

	// Temporal Cloud, which asks for an API key and allows it neither the health nor the operator service.
	var refusedKey atomic.Bool
	theirs.CA = ""
	cloud := startFront(t, must(theirs.Server())(t), func(method string, headers metadata.MD) bool {
		if !slices.Equal(headers.Get("authorization"), []string{"Bearer new-key"}) {
			refusedKey.Store(true)
			return false
		}
		return strings.Contains(method, ".WorkflowService/")
	})
	key := file(t, "old-key\n")
	process = serve(cloud, "--temporal-api-key-file", key)
	wantReason(t, v.as("load").load(), "UNAVAILABLE")
	eventually(t, "the old key is refused", refusedKey.Load)
	equal(t, "up", metric(t, process.MetricsURL, `tallyport_temporal_up{task_queue="`+d.Name+`-transfer"}`), "0")
	replace(key, "new-key\n")
	eventually(t, "the new key is used", func() bool { return v.as("load").load() == nil })
	v.wantAt("DISPATCHED, 5 MUG EXPORT@east")
	equal(t, "a key is in the log", strings.Contains(process.Output(), "old-key") || strings.Contains(process.Output(), "new-key"), false)

	tallyport(t, "serve", "transfer", "--listen", anyPort, "--transfer-database-url", d.DatabaseURL, "--inventory-address", cloud, "--dispatch-address", cloud,
		"--temporal-address", cloud, "--temporal-tls-ca", key).failed(t, "no PEM certificate")
}
