package devstack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	startTimeout = 2 * time.Minute
	stopTimeout  = 30 * time.Second
	pollInterval = 20 * time.Millisecond
)

// process supervises one server. The server inherits a lock on <name>.pid, so the lock tells
// whether the id in that file is still the server's, and no stranger is ever signalled.
type process struct {
	dir, name string
	// killSignal gives the server no chance to save anything.
	stopSignal, killSignal syscall.Signal
	// apart gives it a session too, by which Linux may share the processors out.
	apart bool

	running *os.Process
	exited  chan struct{}
}

// start runs the command that prepare returns and waits until ready succeeds. When prepare is
// called, nothing from an earlier run is alive.
func (p *process) start(ctx context.Context, prepare func() (*exec.Cmd, error), ready func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	pidFile, err := p.claim(ctx)
	if err != nil {
		return fmt.Errorf("stop the %s left by an earlier run: %w", p.name, err)
	}
	defer pidFile.Close()
	log, err := os.OpenFile(p.logPath(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()

	cmd, err := prepare()
	if err != nil {
		return err
	}
	cmd.Stdout, cmd.Stderr = log, log
	cmd.ExtraFiles = append(cmd.ExtraFiles, pidFile)
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// In its own group, Ctrl-C does not reach the server before the services have finished.
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setpgid = p.apart, !p.apart
	stopWithParent(cmd.SysProcAttr, p.stopSignal)
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start %s: %w", p.name, err)
	}
	exited := make(chan struct{})
	p.running, p.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait() // the log tells why it ended
		close(exited)
	}()
	if _, err := pidFile.WriteAt([]byte(strconv.Itoa(cmd.Process.Pid)), 0); err != nil {
		return err
	}
	return p.await(ctx, ready)
}

func (p *process) await(ctx context.Context, ready func(context.Context) error) error {
	for {
		err := ready(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			return fmt.Errorf("%s exited while starting; %s ends:\n%s", p.name, p.logPath(), p.logTail())
		case <-ctx.Done():
			return fmt.Errorf("%s did not come up (see %s): %w", p.name, p.logPath(), errors.Join(ctx.Err(), err))
		case <-time.After(pollInterval):
		}
	}
}

// claim returns the locked, empty pid file, after stopping whatever still held it.
func (p *process) claim(ctx context.Context) (*os.File, error) {
	for signalled := false; ; signalled = true {
		file, free, err := tryLock(filepath.Join(p.dir, p.name+".pid"))
		if err != nil {
			return nil, err
		}
		if free {
			return file, file.Truncate(0)
		}
		text, err := io.ReadAll(file)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		if pid, err := strconv.Atoi(string(text)); err == nil && pid > 1 && !signalled {
			_ = syscall.Kill(pid, p.stopSignal) // it may be on its way out already
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

// Stop shuts the server down and waits for it. Start brings it back on the same port.
func (p *process) Stop() error { return p.end(p.stopSignal) }

// Kill crashes the server and waits for it. Start brings it back on the same port.
func (p *process) Kill() error { return p.end(p.killSignal) }

func (p *process) end(signal syscall.Signal) error {
	if p.running == nil {
		return nil
	}
	defer func() { p.running = nil }()
	if err := p.running.Signal(signal); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return fmt.Errorf("stop %s: %w", p.name, err)
	}
	select {
	case <-p.exited:
		return nil
	case <-time.After(stopTimeout):
		return errors.Join(fmt.Errorf("%s ignored its stop signal and was killed", p.name), p.running.Kill())
	}
}

func (p *process) logPath() string { return filepath.Join(p.dir, p.name+".log") }

func (p *process) logTail() string {
	text, err := os.ReadFile(p.logPath())
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-10):], "\n")
}

// tryLock opens path and takes its lock if it is free. The lock lasts while any process has the
// file open, and no longer, however they end.
func tryLock(path string) (file *os.File, free bool, err error) {
	if file, err = os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600); err != nil {
		return nil, false, err
	}
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if err != nil && !errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, false, errors.Join(err, file.Close())
	}
	return file, err == nil, nil
}
