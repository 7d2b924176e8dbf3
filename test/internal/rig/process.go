// Package rig builds the tallyport command and runs servers as separate processes.
package rig

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/tallyport/tallyport/pkg/devstack"
)

const startTimeout = 2 * time.Minute

// Build compiles the command into dir and returns its path.
func Build(ctx context.Context, dir string) (string, error) {
	binary := filepath.Join(dir, "tallyport")
	output, err := exec.CommandContext(ctx, "go", "build", "-o", binary, "github.com/tallyport/tallyport/cmd/tallyport").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("build tallyport: %w\n%s", err, output)
	}
	return binary, nil
}

// Process is a running server.
type Process struct {
	Address    string `json:"address"`
	MetricsURL string `json:"metrics"`

	cmd    *exec.Cmd
	exited chan struct{}
	err    error

	mu     sync.Mutex
	output strings.Builder
}

// Start runs a program on a free port, and waits for the log line in which it says that it serves.
func Start(ctx context.Context, env []string, program string, args ...string) (*Process, error) {
	return start(ctx, nil, env, program, args)
}

// StartApart is Start in a session of its own. Linux may share the processors out by session, and
// each PostgreSQL backend has one: many servers in one session would starve beside them.
func StartApart(ctx context.Context, env []string, program string, args ...string) (*Process, error) {
	return start(ctx, &syscall.SysProcAttr{Setsid: true}, env, program, args)
}

func start(ctx context.Context, attributes *syscall.SysProcAttr, env []string, program string, args []string) (*Process, error) {
	// The port stays reserved until ctx ends, so that calls to a killed process reach no other.
	port, err := devstack.ReservePort(ctx)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, port.Release)
	p := &Process{cmd: exec.CommandContext(ctx, program, args...), exited: make(chan struct{})}
	p.cmd.SysProcAttr = attributes
	p.cmd.Env = append(append(os.Environ(), "TALLYPORT_LISTEN="+port.Address()), env...)
	p.cmd.Cancel = func() error { return p.cmd.Process.Signal(os.Interrupt) }
	pipe, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.cmd.Stderr = p.cmd.Stdout
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	serving := make(chan string, 1)
	go func() {
		defer close(p.exited)
		for lines := bufio.NewReader(pipe); ; {
			line, err := lines.ReadString('\n')
			p.mu.Lock()
			p.output.WriteString(line)
			p.mu.Unlock()
			if err != nil {
				p.err = p.cmd.Wait()
				return
			}
			if strings.Contains(line, `"msg":"serving"`) {
				serving <- line
			}
		}
	}()
	select {
	case line := <-serving:
		return p, json.Unmarshal([]byte(line), p)
	case <-p.exited:
		return nil, fmt.Errorf("%s exited: %w\n%s", program, p.err, p.Output())
	case <-time.After(startTimeout):
		p.Kill()
		return nil, fmt.Errorf("%s did not start:\n%s", program, p.Output())
	}
}

// Output is what the process has printed so far.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// Signal sends a signal and does not wait.
func (p *Process) Signal(signal syscall.Signal) error { return p.cmd.Process.Signal(signal) }

// Stop presses Ctrl-C and waits. It fails unless the process exits with status 0.
func (p *Process) Stop() error {
	if err := p.Signal(syscall.SIGINT); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	<-p.exited
	return p.err
}

// Kill ends the process with no chance to clean up.
func (p *Process) Kill() {
	_ = p.Signal(syscall.SIGKILL) // it may have exited
	<-p.exited
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// PeakMegabytes is the most memory that the process has had resident. It is 0 outside Linux.
func (p *Process) PeakMegabytes() float64 { return PeakMegabytes(p.cmd.Process.Pid) }

var peakMemory = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// PeakMegabytes is the most memory that a live process has had resident, or 0 if that is unknown.
func PeakMegabytes(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	match := peakMemory.FindSubmatch(status)
	if match == nil {
		return 0
	}
	kibibytes, _ := strconv.ParseFloat(string(match[1]), 64)
	return kibibytes * 1024 / 1e6
}
