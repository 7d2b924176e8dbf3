package devstack

import (
	"context"
	"os/exec"
	"path/filepath"
	"syscall"
)

// Temporal is Temporal's development server, with its UI and a SQLite file.
type Temporal struct {
	process
	port, uiPort string
}

func newTemporal(dir, port, uiPort string) *Temporal {
	return &Temporal{process: process{dir: dir, name: "temporal", stopSignal: syscall.SIGINT, killSignal: syscall.SIGKILL}, port: port, uiPort: uiPort}
}

// Address is where clients and workers connect.
func (t *Temporal) Address() string { return loopback(t.port) }

// UI is the address of the web interface.
func (t *Temporal) UI() string { return "http://" + loopback(t.uiPort) }

// Start runs the server.
func (t *Temporal) Start(ctx context.Context) error {
	prepare := func() (*exec.Cmd, error) {
		program, err := Find("temporal")
		return exec.CommandContext(context.WithoutCancel(ctx), program, "server", "start-dev",
			"--ip", "127.0.0.1", "--port", t.port, "--ui-port", t.uiPort,
			"--db-filename", filepath.Join(t.dir, "temporal.db"),
			// Its one connection is held for each commit, and a rollback journal takes several flushes for one.
			"--sqlite-pragma", "journal_mode=WAL",
			"--dynamic-config-value", "frontend.enableServerVersionCheck=false"), err
	}
	return t.start(ctx, prepare, func(ctx context.Context) error {
		if err := accepts(ctx, t.port); err != nil {
			return err
		}
		return accepts(ctx, t.uiPort)
	})
}
