package devstack

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// Postgres is a PostgreSQL server with its default durability: fsync and synchronous_commit on.
type Postgres struct {
	process
	port, password string
	// disk is nil unless the server was given one.
	disk *Disk
}

func newPostgres(dir, port, password string) *Postgres {
	// SIGQUIT ends every backend with no checkpoint. Unlike SIGKILL it leaves no shared memory behind.
	return &Postgres{process: process{dir: dir, name: "postgres", stopSignal: syscall.SIGINT, killSignal: syscall.SIGQUIT}, port: port, password: password}
}

// Address is where the server listens.
func (p *Postgres) Address() string { return loopback(p.port) }

// URL returns the connection string of a database, with its password.
func (p *Postgres) URL(database string) string {
	address := url.URL{Scheme: "postgres", User: url.UserPassword("tallyport", p.password), Host: p.Address(), Path: database, RawQuery: "sslmode=disable"}
	return address.String()
}

// Database creates the named database if it is missing, and returns its URL.
func (p *Postgres) Database(ctx context.Context, name string) (string, error) {
	return p.URL(name), p.Session(ctx, func(conn *pgx.Conn) error {
		var exists bool
		err := conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", name).Scan(&exists)
		if err == nil && !exists {
			_, err = conn.Exec(ctx, "CREATE DATABASE "+pgx.Identifier{name}.Sanitize())
		}
		return err
	})
}

// Start runs the server, creating its data folder the first time.
func (p *Postgres) Start(ctx context.Context) error {
	home, err := p.openHome()
	if err != nil {
		return err
	}
	defer home.dir.Close()
	prepare := func() (*exec.Cmd, error) {
		if err := home.initialise(ctx, p.password); err != nil {
			return nil, err
		}
		// No earlier server is alive, but its process id may have been reused since.
		if err := os.RemoveAll(filepath.Join(home.dir.Name(), "data", "postmaster.pid")); err != nil {
			return nil, err
		}
		return home.command(context.WithoutCancel(ctx), "postgres", "-D", home.path("data"), "-p", p.port, "-h", "127.0.0.1", "-k", "",
			"-c", "max_connections=200", "-c", "shared_buffers=256MB", "-c", "min_wal_size=512MB", "-c", "max_wal_size=2GB"), nil
	}
	return p.start(ctx, prepare, func(ctx context.Context) error { return p.Exec(ctx) })
}

// Exec runs statements one by one, on a connection of their own.
func (p *Postgres) Exec(ctx context.Context, statements ...string) error {
	return p.Session(ctx, func(conn *pgx.Conn) error {
		for _, statement := range statements {
			if _, err := conn.Exec(ctx, statement); err != nil {
				return err
			}
		}
		return nil
	})
}

// Session lends use a superuser's connection.
func (p *Postgres) Session(ctx context.Context, use func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(ctx, p.URL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return use(conn)
}

// postgresHome is the folder that PostgreSQL works in, and how to run its programs there.
type postgresHome struct {
	dir *os.File
	bin string
	// owner is set when we are root, which PostgreSQL refuses to be.
	owner *syscall.Credential
	disk  *Disk
}

func (p *Postgres) openHome() (*postgresHome, error) {
	home, err := openPostgresHome(filepath.Join(p.dir, "postgres"))
	if err != nil {
		return nil, err
	}
	home.disk = p.disk
	return home, nil
}

func openPostgresHome(path string) (*postgresHome, error) {
	initdb, err := Find("initdb")
	if err != nil {
		return nil, err
	}
	home := &postgresHome{bin: filepath.Dir(initdb)}
	if os.Geteuid() == 0 {
		if home.owner, err = nobody(); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	if err := home.handOver(path); err != nil {
		return nil, err
	}
	home.dir, err = os.Open(path)
	return home, err
}

func nobody() (*syscall.Credential, error) {
	account, err := user.Lookup("nobody")
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL does not run as root, and there is no user to run it as: %w", err)
	}
	uid, uidErr := strconv.ParseUint(account.Uid, 10, 32)
	gid, gidErr := strconv.ParseUint(account.Gid, 10, 32)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}

func (h *postgresHome) handOver(path string) error {
	if h.owner == nil {
		return nil
	}
	return os.Lchown(path, int(h.owner.Uid), int(h.owner.Gid))
}

// path names a file of the home for PostgreSQL. As nobody it goes through the open folder that
// it inherits, so the folders above it can stay private to root.
func (h *postgresHome) path(name string) string {
	if h.owner != nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/3/" + name
	}
	return filepath.Join(h.dir.Name(), name)
}

func (h *postgresHome) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(h.bin, program), args...)
	cmd.Dir = "/"
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	cmd.ExtraFiles = []*os.File{h.dir}
	if h.disk != nil {
		cmd.ExtraFiles = append(cmd.ExtraFiles, h.disk.root)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: h.owner}
	return cmd
}

// initialise builds the data folder under another name, so that a kill leaves no half of one.
func (h *postgresHome) initialise(ctx context.Context, password string) error {
	data := filepath.Join(h.dir.Name(), "data")
	if _, err := os.Stat(data); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	scratch, err := os.MkdirTemp(h.dir.Name(), "init")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	passwordFile := filepath.Join(scratch, "password")
	if err := errors.Join(os.WriteFile(passwordFile, []byte(password), 0o600), h.handOver(passwordFile), h.handOver(scratch)); err != nil {
		return err
	}
	inside := h.path(filepath.Base(scratch))
	output, err := h.command(ctx, "initdb", "-D", inside+"/data", "--pwfile", inside+"/password",
		"--username=tallyport", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--lc-ctype="+unicodeLetters()).CombinedOutput()
	if err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return os.Rename(filepath.Join(scratch, "data"), data)
}

// unicodeLetters names a locale in which pg_trgm sees letters beyond ASCII.
func unicodeLetters() string {
	if runtime.GOOS == "darwin" {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}
