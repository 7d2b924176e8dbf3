package postgres

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	watchInterval = 500 * time.Millisecond
	// silenceLimit is how long the primary may say nothing before the other hosts are asked.
	silenceLimit = 2 * time.Second
)

var errNotPrimary = errors.New("another host is the primary")

// primary follows the primary among a URL's hosts. A host that has died or been fenced may never
// answer again, not even to refuse. Left alone, the calls on its connections would hang, and each
// new connection would wait for it first.
type primary struct {
	// hosts has a configuration for each host of the URL.
	hosts []*pgconn.Config
	dial  pgconn.DialFunc
	stop  func()

	mu      sync.Mutex
	address string
	// term ends when another host takes over, which closes the connections made during it.
	term    context.Context
	endTerm context.CancelFunc
}

// splitHosts returns a configuration for each host, with its fallbacks such as doing without TLS.
func splitHosts(config *pgconn.Config) (hosts []*pgconn.Config) {
	first := &pgconn.FallbackConfig{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}
	for _, way := range slices.Insert(slices.Clone(config.Fallbacks), 0, first) {
		if i := slices.IndexFunc(hosts, func(h *pgconn.Config) bool { return h.Host == way.Host && h.Port == way.Port }); i >= 0 {
			hosts[i].Fallbacks = append(hosts[i].Fallbacks, way)
			continue
		}
		host := config.Copy()
		host.Host, host.Port, host.TLSConfig, host.Fallbacks = way.Host, way.Port, way.TLSConfig, nil
		host.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
		hosts = append(hosts, host)
	}
	return hosts
}

// followPrimary finds the primary, and keeps finding it until stop is called.
func followPrimary(ctx context.Context, hosts []*pgconn.Config) (*primary, error) {
	p := &primary{hosts: hosts, dial: hosts[0].DialFunc}
	conn, err := p.find(ctx, pgconn.ConnectConfig)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var watching sync.WaitGroup
	watching.Go(func() { p.watch(ctx, conn) })
	p.stop = func() {
		cancel()
		watching.Wait()
	}
	return p, nil
}

func (p *primary) watch(ctx context.Context, conn *pgconn.PgConn) {
	for err := error(nil); err == nil; conn, err = p.find(ctx, keepConnecting) {
		for pause(ctx) && answers(ctx, conn) {
		}
		_ = conn.Conn().Close() // the driver may have closed it
	}
}

func answers(ctx context.Context, conn *pgconn.PgConn) bool {
	ctx, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	return conn.Ping(ctx) == nil
}

// keepConnecting fails only when ctx ends. The calls that fail meanwhile report the outage.
func keepConnecting(ctx context.Context, host *pgconn.Config) (*pgconn.PgConn, error) {
	for {
		if conn, err := pgconn.ConnectConfig(ctx, host); err == nil || !pause(ctx) {
			return conn, err
		}
	}
}

// pause reports whether ctx outlasts it.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(watchInterval):
		return true
	}
}

// find asks all hosts at once, so that a silent one delays no other, and adopts the first that takes writes.
func (p *primary) find(ctx context.Context, connect func(context.Context, *pgconn.Config) (*pgconn.PgConn, error)) (found *pgconn.PgConn, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type reply struct {
		conn *pgconn.PgConn
		err  error
	}
	replies := make(chan reply)
	for _, host := range p.hosts {
		go func() {
			conn, err := connect(ctx, host)
			replies <- reply{conn, err}
		}()
	}
	for range p.hosts {
		switch r := <-replies; {
		case r.err != nil:
			err = errors.Join(err, r.err)
		case found == nil:
			found = r.conn
			p.adopt(found.Conn().RemoteAddr().String())
			cancel()
		default:
			_ = r.conn.Close(ctx) // one is enough
		}
	}
	if found != nil {
		return found, nil
	}
	return nil, err
}

func (p *primary) adopt(address string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if address == p.address {
		return
	}
	if p.endTerm != nil {
		p.endTerm()
	}
	p.address = address
	p.term, p.endTerm = context.WithCancel(context.Background())
}

// Dial connects to the primary, and refuses any other address at once.
func (p *primary) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	p.mu.Lock()
	current, term := p.address, p.term
	p.mu.Unlock()
	if address != current {
		return nil, errNotPrimary
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(term, cancel)()
	conn, err := p.dial(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return termConn{conn, context.AfterFunc(term, func() { _ = conn.Close() })}, nil
}

// termConn is a connection that is closed when its term ends.
type termConn struct {
	net.Conn
	forget func() bool
}

func (c termConn) Close() error {
	c.forget()
	return c.Conn.Close()
}
