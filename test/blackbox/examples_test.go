package blackbox

import (
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// pageLimit only bounds an example that hangs.
const pageLimit = 5 * patience

var (
	// A block that cannot run says why in a comment above it: <!-- Not run by the tests: … -->.
	fencedBlock = regexp.MustCompile("(?ms)(<!-- Not run by the tests: [^\n]+ -->\n)?^ *```(\\w*)\n(.*?)^ *```$")
	// commandLine finds tallyport's arguments in a block, and commandSpan in prose.
	commandLine = regexp.MustCompile(`(?m)(?:^ *|\$\()(?:bin/)?tallyport ([^|;&>)#\n]*)`)
	commandSpan = regexp.MustCompile("`(?:bin/)?tallyport ([a-z][^`]*)`")
	policySpan  = regexp.MustCompile("`({\"policy\":[^`]*)`")

	loopbackAddress = regexp.MustCompile(`(?:\w+://)?(?:127\.0\.0\.1|localhost):\d+`)
	otherAddress    = regexp.MustCompile(`\S*(://|(\s|=|\w\.\w+):\d{2,5}\b)\S*`)
)

// manual is a reader who has started `tallyport dev`, pasted its lines, and now follows every page.
type manual struct {
	t *testing.T
	// dir stands for the checkout.
	dir string
	env []string
	// addresses are those that stand for the pages' ports.
	addresses map[string]string
	parsed    map[string]bool
}

func openManual(t *testing.T, checkout string) *manual {
	m := &manual{t: t, dir: t.TempDir(), parsed: map[string]bool{}}
	for _, folder := range []string{"docs", "deploy"} {
		ok(t, os.Symlink(filepath.Join(checkout, folder), filepath.Join(m.dir, folder)))
	}
	shopify := simulator.New(simulator.Shopify)
	shop := httptest.NewServer(shopify)
	t.Cleanup(shop.Close)
	dev := startProcess(t, nil, "dev", "--data-dir", filepath.Join(m.dir, ".data"))
	for _, line := range pastedLines(dev) {
		runProgram(t, "sh", "-c", line).succeeded(t)
	}
	path := []string{filepath.Dir(must(devstack.Find("grpcurl"))(t)), filepath.Dir(must(devstack.Find("pg_dump"))(t)), os.Getenv("PATH")}
	m.addresses = map[string]string{"7070": dev.Address}
	m.env = append(os.Environ(),
		"PATH="+strings.Join(path, string(os.PathListSeparator)), "CHECKOUT="+checkout, "BINARY="+must(buildBinary())(t),
		"TALLYPORT_ADDRESS="+dev.Address, "TALLYPORT_LISTEN="+anyPort,
		// What the pages ask their reader for: a shop, and an empty database to restore into.
		"SHOP="+shop.URL, "CLIENT_SECRET="+simulator.Secret,
		"CLIENT_ID="+shopify.AppKey(),
		"URL="+must(rig.NewDeployment(t.Context(), sharedStack))(t).DatabaseURL)
	return m
}

// script is a page's shell blocks, which share their variables and functions. Of the commands that
// are not run, and of those in its prose, the flags are parsed.
func (m *manual) script(t *testing.T, page string) string {
	var script strings.Builder
	mentions := commandSpan.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1)
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		switch excused, language, text := block[1] != "", block[2], block[3]; {
		case excused:
			mentions = append(mentions, commandLine.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", ""), -1)...)
		case slices.Contains([]string{"sh", "bash", "shell", "console"}, language):
			script.WriteString(text)
		case commandLine.MatchString(text) || strings.Contains(text, "grpcurl "):
			t.Errorf("this block has commands, and is not marked sh:\n%s", text)
		}
	}
	for _, policy := range policySpan.FindAllStringSubmatch(page, -1) {
		script.WriteString("grpcurl -plaintext -d '" + policy[1] + "' 127.0.0.1:7070 tallyport.reconciliation.v1.ReconciliationService/SetPolicy\n")
	}
	for _, mention := range mentions {
		if args := strings.Fields(mention[1]); !m.parsed[strings.Join(args, " ")] {
			m.parsed[strings.Join(args, " ")] = true
			tallyport(t, append(args, "--help")...).succeeded(t)
		}
	}
	return script.String()
}

// onFreePorts moves a script's loopback addresses, and refuses one with any other.
func (m *manual) onFreePorts(t *testing.T, script string) string {
	if outside := otherAddress.FindString(loopbackAddress.ReplaceAllString(script, "")); outside != "" {
		t.Fatalf("an example names %s: use a loopback address, or say above its block why it is not run", outside)
	}
	return loopbackAddress.ReplaceAllStringFunc(script, func(address string) string {
		number := address[strings.LastIndex(address, ":")+1:]
		if m.addresses[number] == "" {
			port := must(devstack.ReservePort(m.t.Context()))(t)
			m.t.Cleanup(port.Release)
			m.addresses[number] = port.Address()
		}
		if scheme, _, isURL := strings.Cut(address, "://"); isURL {
			return scheme + "://" + m.addresses[number]
		}
		return m.addresses[number]
	})
}

func (m *manual) follow(t *testing.T, page string) {
	script := m.onFreePorts(t, m.script(t, page))
	ctx, cancel := context.WithTimeout(t.Context(), pageLimit)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-c", string(must(os.ReadFile("testdata/examples.sh"))(t))+script)
	shell.Dir, shell.Env, shell.SysProcAttr, shell.WaitDelay = m.dir, m.env, &syscall.SysProcAttr{Setpgid: true}, time.Second
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	// IngestEvents succeeds even where it takes nothing.
	if output, err := shell.CombinedOutput(); err != nil || strings.Contains(string(output), `"rejections"`) {
		t.Fatalf("%v, in the shell of testdata/examples.sh:\n%s", err, output)
	}
}

func TestTheExamplesInTheDocsRunAsWritten(t *testing.T) {
	t.Parallel()
	checkout := must(filepath.Abs("../.."))(t)
	m := openManual(t, checkout)
	for _, pattern := range []string{"README*.md", "CONTRIBUTING.md", "docs/*.md"} {
		pages := must(filepath.Glob(filepath.Join(checkout, pattern)))(t)
		equal(t, pattern+" is there", len(pages) > 0, true)
		for _, page := range pages {
			t.Run(filepath.Base(page), func(t *testing.T) { m.follow(t, string(must(os.ReadFile(page))(t))) })
		}
	}
}
