package devstack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// pgBouncerConfig has only what says where to listen, where to go and who may.
const pgBouncerConfig = `[databases]
* = host=127.0.0.1 port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = md5
auth_file = %s
%s
`

// PgBouncer is a pooler in front of every database of one server.
type PgBouncer struct {
	process
	port     string
	upstream *Postgres
}

// PgBouncer starts a pooler. settings are lines of its configuration, and the rest is as it ships.
func (c *Cluster) PgBouncer(ctx context.Context, upstream *Postgres, settings ...string) (*PgBouncer, error) {
	dir, ports, err := c.place(ctx, "pgbouncer")
	if err != nil {
		return nil, err
	}
	// Like PostgreSQL, it refuses to run as root.
	home, err := openPostgresHome(filepath.Join(dir, "pgbouncer"))
	if err != nil {
		return nil, err
	}
	defer home.dir.Close()
	b := &PgBouncer{process: process{dir: dir, name: "pgbouncer", stopSignal: syscall.SIGQUIT, killSignal: syscall.SIGKILL}, port: ports[0], upstream: upstream}
	c.add(&b.process)
	prepare := func() (*exec.Cmd, error) {
		program, err := Find("pgbouncer")
		if err != nil {
			return nil, errors.New("pgbouncer is not installed: run make test-tools, or put it on PATH")
		}
		config := fmt.Sprintf(pgBouncerConfig, upstream.port, b.port, home.path("users"), strings.Join(settings, "\n"))
		users := fmt.Sprintf("%q %q\n", "tallyport", upstream.password)
		home.bin = filepath.Dir(program)
		cmd := home.command(context.WithoutCancel(ctx), filepath.Base(program), home.path("pgbouncer.ini"))
		return cmd, errors.Join(home.write("pgbouncer.ini", config), home.write("users", users))
	}
	return b, b.start(ctx, prepare, func(ctx context.Context) error { return accepts(ctx, b.port) })
}

// Address is where the pooler listens.
func (b *PgBouncer) Address() string { return loopback(b.port) }

// Through turns a URL of the server into the same by way of the pooler.
func (b *PgBouncer) Through(url string) string {
	return strings.Replace(url, b.upstream.Address(), b.Address(), 1)
}

func (h *postgresHome) write(name, text string) error {
	path := filepath.Join(h.dir.Name(), name)
	return errors.Join(os.WriteFile(path, []byte(text), 0o600), h.handOver(path))
}
