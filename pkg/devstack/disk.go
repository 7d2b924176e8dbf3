package devstack

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	// keeper mounts the disk, and gives it each size that it reads. It answers each step with a line.
	keeper = `mount -t tmpfs tmpfs "$0" && cd "$0" || exit; echo
		while read -r size; do mount --options-mode ignore -o "remount,size=$size" "$0" || exit; echo; done`
	// usualSize is a tmpfs's default: a share of the memory, taken only as it is used.
	usualSize = "50%"
	// ballastBytes is the room that Fill leaves and then takes, since a disk cannot shrink below what is on it.
	ballastBytes = 16 << 20
	// tablespace is how PostgreSQL reaches the disk, which it inherits after its home.
	tablespace = "/proc/self/fd/4/tables"
)

// ErrNoDisk means that this machine does not let a process mount a file system of its own.
var ErrNoDisk = errors.New("a disk that can be filled needs Linux, and either root or user namespaces")

// Disk is a real file system that can be filled up at no cost to the machine's own: a tmpfs in a
// mount namespace, which no other process sees and which goes when this one does.
type Disk struct {
	root    *os.File
	keeper  *exec.Cmd
	sizes   io.WriteCloser
	answers *bufio.Reader
	stderr  strings.Builder
}

// Disk gives a server that has not started a disk for its tables: see UseDisk. Its
// write-ahead log stays where it was. If a primary has one, each of its standbys needs one too.
func (c *Cluster) Disk(ctx context.Context, server *Postgres) (*Disk, error) {
	point, err := filepath.Abs(filepath.Join(server.dir, "disk"))
	if err != nil {
		return nil, err
	}
	err = os.Mkdir(point, 0o700)
	if err != nil {
		return nil, err
	}
	d := new(Disk)
	err = d.mount(ctx, point)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w: %w", ErrNoDisk, err), d.close())
	}
	c.disks = append(c.disks, d)
	server.disk = d
	return d, nil
}

func (d *Disk) mount(ctx context.Context, point string) (err error) {
	args := []string{"--mount", "sh", "-c", keeper, point}
	if os.Geteuid() != 0 {
		args = append([]string{"--map-root-user"}, args...)
	}
	d.keeper = exec.CommandContext(context.WithoutCancel(ctx), "unshare", args...)
	d.keeper.Stderr = &d.stderr
	d.keeper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	d.sizes, err = d.keeper.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := d.keeper.StdoutPipe()
	if err != nil {
		return err
	}
	d.answers = bufio.NewReader(answers)
	err = d.keeper.Start()
	if err != nil {
		return err
	}
	err = d.awaitAnswer()
	if err != nil {
		return err
	}
	d.root, err = os.Open(fmt.Sprintf("/proc/%d/cwd", d.keeper.Process.Pid))
	return err
}

func (d *Disk) awaitAnswer() error {
	_, err := d.answers.ReadString('\n')
	if err != nil {
		ended := d.keeper.Wait()
		return fmt.Errorf("mount: %w: %s", ended, strings.TrimSpace(d.stderr.String()))
	}
	return nil
}

func (d *Disk) resize(size string) error {
	_, err := fmt.Fprintln(d.sizes, size)
	if err != nil {
		return err
	}
	return d.awaitAnswer()
}

func (d *Disk) path(name string) string { return fmt.Sprintf("/proc/self/fd/%d/%s", d.root.Fd(), name) }

// Fill takes all the room that is left, so that a file cannot grow.
func (d *Disk) Fill() error {
	var usage syscall.Statfs_t
	err := syscall.Statfs(d.path("."), &usage)
	if err != nil {
		return err
	}
	used := (usage.Blocks - usage.Bfree) * uint64(usage.Bsize)
	err = d.resize(fmt.Sprint(used + ballastBytes))
	if err != nil {
		return err
	}
	// Twice as much, in case some files have gone meanwhile.
	err = os.WriteFile(d.path("ballast"), make([]byte, 2*ballastBytes), 0o600)
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return nil
	case err == nil:
		return errors.New("the disk did not fill up")
	default:
		return err
	}
}

// Free undoes Fill.
func (d *Disk) Free() error {
	return errors.Join(d.resize(usualSize), os.Remove(d.path("ballast")))
}

// empty leaves the disk with the one empty folder that a tablespace starts from.
func (d *Disk) empty(home *postgresHome) error {
	tables := d.path(filepath.Base(tablespace))
	return errors.Join(os.RemoveAll(tables), os.Mkdir(tables, 0o700), home.handOver(tables))
}

func (d *Disk) close() (err error) {
	if d.root != nil {
		err = d.root.Close()
	}
	if d.keeper.Process != nil && d.keeper.ProcessState == nil {
		err = errors.Join(err, d.sizes.Close(), d.keeper.Wait())
	}
	return err
}

// UseDisk has a primary that has just started keep every new database on its Disk.
func (p *Postgres) UseDisk(ctx context.Context) error {
	home, err := p.openHome()
	if err != nil {
		return err
	}
	defer home.dir.Close()
	err = p.disk.empty(home)
	if err != nil {
		return err
	}
	return p.Exec(ctx, "CREATE TABLESPACE disk LOCATION '"+tablespace+"'", "ALTER DATABASE template1 SET TABLESPACE disk")
}
