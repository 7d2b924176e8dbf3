package blackbox

import (
	"slices"
	"testing"
	"time"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/secret"
	"github.com/tallyport/tallyport/test/internal/pki"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// guarded is an installation with mutual TLS and tokens.
type guarded struct {
	t          *testing.T
	authority  *pki.Authority
	own        secret.TLS
	deployment rig.Deployment
	process    *rig.Process
}

func newGuarded(t *testing.T, args ...string) *guarded {
	return newUnserved(t).serve(args...)
}

// newGuardedWithReporting serves every service, also the one that most tests do without.
func newGuardedWithReporting(t *testing.T, flags ...string) *guarded {
	g := newUnserved(t)
	return g.serve(append([]string{"all", "--reporting-database-url", g.deployment.DatabaseURL}, flags...)...)
}

func newUnserved(t *testing.T) *guarded {
	g := &guarded{t: t, authority: must(pki.New(t.TempDir()))(t), deployment: must(rig.NewDeployment(t.Context(), sharedStack))(t)}
	g.own = must(g.authority.Issue("client"))(t)
	return g
}

// serve is the same installation, at another process.
func (g *guarded) serve(args ...string) *guarded {
	files, other := must(g.authority.Issue(args[0]))(g.t), *g
	other.process = startProcess(g.t, g.deployment.Env(), slices.Concat([]string{"serve"}, args, []string{
		"--tls-cert", files.Cert, "--tls-key", files.Key, "--tls-ca", files.CA, "--tls-client-ca", files.CA, "--token-keys", g.authority.TokenKeys,
	})...)
	return &other
}

// token is for a subject named after its role.
func (g *guarded) token(role access.Role, scope access.Scope, lasts time.Duration) string {
	return must(g.authority.Token(access.Identity{Subject: caller.ID("the-" + role), Role: role, Scope: scope}, time.Now().Add(lasts)))(g.t)
}

func (g *guarded) tls() grpc.DialOption { return client.WithTLS(must(g.own.Client())(g.t)) }

func (g *guarded) connect(options ...grpc.DialOption) *client.Client {
	c := must(client.New(g.process.Address, append([]grpc.DialOption{g.tls(), client.WithCaller("impostor")}, options...)...))(g.t)
	g.t.Cleanup(func() { _ = c.Close() })
	return c
}

func (g *guarded) as(role access.Role, scope access.Scope) *client.Client {
	return g.connect(client.WithToken(g.token(role, scope, time.Hour)))
}

func (g *guarded) shop(role access.Role, scope access.Scope) *shop {
	n := &node{Client: g.as(role, scope), address: g.process.Address}
	return &shop{InventoryServiceClient: n.Inventory, t: g.t, ctx: g.t.Context(), deployment: g.deployment, node: n, mapping: n, channel: "shop"}
}

func rider(id string) access.Scope {
	return access.Scope{access.BySite: {"north"}, access.ByRider: {id}}
}
