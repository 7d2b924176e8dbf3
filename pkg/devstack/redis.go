package devstack

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"strings"
	"syscall"
)

// Redis is a Redis server that saves nothing, since nothing in it matters.
type Redis struct {
	process
	port, password string
	// settings are more lines for its configuration.
	settings string
}

func newRedis(dir, port, password string) *Redis {
	return &Redis{process: process{dir: dir, name: "redis", stopSignal: syscall.SIGTERM, killSignal: syscall.SIGKILL}, port: port, password: password}
}

// URL returns the server's connection string, with its password.
func (r *Redis) URL() string { return "redis://:" + r.password + "@" + loopback(r.port) }

// Start runs the server.
func (r *Redis) Start(ctx context.Context) error {
	prepare := func() (*exec.Cmd, error) {
		program, err := Find("redis-server")
		cmd := exec.CommandContext(context.WithoutCancel(ctx), program, "-")
		// Debian's redis-server is a link to a program that picks its role by the name it is given.
		cmd.Args[0] = "redis-server"
		cmd.Dir = r.dir
		// Settings go through standard input to keep the password out of the process list.
		cmd.Stdin = strings.NewReader(fmt.Sprintf("bind 127.0.0.1\nport %s\nrequirepass %s\nsave \"\"\n%s", r.port, r.password, r.settings))
		return cmd, err
	}
	return r.start(ctx, prepare, func(ctx context.Context) error { return accepts(ctx, r.port) })
}

func accepts(ctx context.Context, port string) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", loopback(port))
	if err != nil {
		return err
	}
	return conn.Close()
}
