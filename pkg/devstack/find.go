package devstack

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Find returns the path of a program: the one that `make setup` installed, else the one on PATH,
// else the newest where Debian or Homebrew keep PostgreSQL.
func Find(program string) (string, error) {
	executable, _ := os.Executable() // without it, the other places remain
	workDir, _ := os.Getwd()
	var candidates []string
	for _, dir := range []string{filepath.Dir(executable), workDir} {
		if root, ok := checkoutAround(dir); ok {
			candidates = append(candidates, filepath.Join(root, ".tools/env/bin", program), filepath.Join(root, ".tools/bin", program))
		}
	}
	candidates = append(candidates, program)
	for _, pattern := range []string{"/usr/lib/postgresql/*/bin", "/opt/homebrew/opt/postgresql@*/bin", "/usr/local/opt/postgresql@*/bin"} {
		matches, _ := filepath.Glob(filepath.Join(pattern, program)) // the patterns are valid
		slices.Reverse(matches)
		candidates = append(candidates, matches...)
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.EvalSymlinks(path)
		}
	}
	return "", fmt.Errorf("%s is not installed: run `make setup`, or put it on PATH", program)
}

// checkoutAround finds the Tallyport checkout that contains dir.
func checkoutAround(dir string) (string, bool) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "proto", "tallyport")); err == nil {
			return dir, true
		}
	}
	return "", false
}
