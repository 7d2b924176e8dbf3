package blackbox

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/tallyport/tallyport/test/internal/rig"
)

type result struct {
	stdout, stderr string
	code           int
}

func runProgram(t testing.TB, program string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		ok(t, err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func tallyport(t testing.TB, args ...string) result {
	t.Helper()
	return runProgram(t, must(buildBinary())(t), args...)
}

// run runs an operator's command against the shop's inventory.
func (s *shop) run(args ...string) result {
	s.t.Helper()
	if slices.Contains(args, "import") || args[0] == "listings" {
		args = append(args, "--sku-mapping-address", s.mapping.address)
	}
	return tallyport(s.t, append(args, "--address", s.node.address)...)
}

// succeeded returns the standard output of a command that must have worked.
func (r result) succeeded(t testing.TB) string {
	t.Helper()
	if r.code != 0 {
		t.Fatalf("exit code %d:\n%s%s", r.code, r.stdout, r.stderr)
	}
	return strings.TrimSpace(r.stdout)
}

// failed checks that a command failed and said all of parts.
func (r result) failed(t testing.TB, parts ...string) {
	t.Helper()
	if r.code == 0 {
		t.Fatalf("the command succeeded:\n%s%s", r.stdout, r.stderr)
	}
	contains(t, r.stderr, parts...)
}

func file(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "file.csv")
	ok(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func startProcess(t testing.TB, env []string, args ...string) *rig.Process {
	t.Helper()
	process := must(rig.Start(context.WithoutCancel(t.Context()), env, must(buildBinary())(t), args...))(t)
	t.Cleanup(func() { _ = process.Stop() }) // the test may have killed it
	return process
}

func dial(t testing.TB, address string) *grpc.ClientConn {
	return must(grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials())))(t)
}

func health(t testing.TB, address string) string {
	conn := dial(t, address)
	defer conn.Close()
	return must(healthpb.NewHealthClient(conn).Check(t.Context(), &healthpb.HealthCheckRequest{}))(t).GetStatus().String()
}

func fetch(t testing.TB, url string) (string, error) {
	request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil))(t)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

// metric returns the value of a series, or nothing if there is none.
func metric(t testing.TB, url, series string) string {
	_, rest, _ := strings.Cut(must(fetch(t, url))(t), "\n"+series+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}
