package blackbox

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tallyport/tallyport/test/internal/rig"
)

// selfSigned is a certificate that is its own authority, and its files.
type selfSigned struct {
	pair      tls.Certificate
	pool      *x509.CertPool
	cert, key string
}

func newSelfSigned(t *testing.T, name string) selfSigned {
	public, private, err := ed25519.GenerateKey(nil)
	ok(t, err)
	template := &x509.Certificate{NotAfter: time.Now().AddDate(0, 0, 1), DNSNames: []string{name}}
	if ip := net.ParseIP(name); ip != nil {
		template.DNSNames, template.IPAddresses = nil, []net.IP{ip}
	}
	save := func(kind string, der []byte) string {
		return file(t, string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
	}
	s := selfSigned{
		cert: save("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, template, public, private))(t)),
		key:  save("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(private))(t)), pool: x509.NewCertPool(),
	}
	s.pair = must(tls.LoadX509KeyPair(s.cert, s.key))(t)
	s.pool.AddCert(s.pair.Leaf)
	return s
}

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
	theirs, ours, stranger := newSelfSigned(t, "temporal.test"), newSelfSigned(t, "tallyport"), newSelfSigned(t, "tallyport")
	serve := func(front string, flags ...string) *rig.Process {
		process := startProcess(t, d.Env(), append([]string{
			"serve", "transfer", "--inventory-address", v.shop.node.address, "--dispatch-address", v.dispatch.address,
			"--temporal-address", front, "--temporal-namespace", d.Name, "--temporal-tls-ca", theirs.cert, "--temporal-tls-server-name", "temporal.test",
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
	cluster := startFront(t, &tls.Config{Certificates: []tls.Certificate{theirs.pair}, ClientCAs: ours.pool, ClientAuth: tls.RequireAndVerifyClientCert},
		func(string, metadata.MD) bool { return true })
	process := serve(cluster, "--temporal-tls-cert", stranger.cert, "--temporal-tls-key", stranger.key)
	wantReason(t, v.as("create").create(lines{"MUG": 5}), "UNAVAILABLE")
	replace(stranger.cert, read(ours.cert))
	replace(stranger.key, read(ours.key))
	eventually(t, "the new certificate is used", func() bool { return v.as("create").create(lines{"MUG": 5}) == nil })
	contains(t, v.temporal("workflow", "describe", "--namespace", d.Name, "--workflow-id", "transfer/"+v.id), d.Name+"-transfer")
	ok(t, process.Stop())

	// Temporal Cloud, which asks for an API key and allows it neither the health nor the operator service.
	var refusedKey atomic.Bool
	cloud := startFront(t, &tls.Config{Certificates: []tls.Certificate{theirs.pair}}, func(method string, headers metadata.MD) bool {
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
