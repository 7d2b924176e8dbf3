package devstack

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// setupScript installs the programs into .tools, in a checkout and in a release alike.
const setupScript = "scripts/setup.sh"

// Find returns the path of a program: the one that the setup script installed, else the one on
// PATH, else the newest where Debian or Homebrew keep PostgreSQL.
func Find(program string) (string, error) {
	homes := homes()
	var candidates []string
	for _, home := range homes {
		candidates = append(candidates, filepath.Join(home, ".tools/env/bin", program), filepath.Join(home, ".tools/bin", program))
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
	if len(homes) == 0 {
		return "", fmt.Errorf("%s is not on PATH: Tallyport needs PostgreSQL, Redis and the Temporal CLI here, "+
			"which conda-forge has as postgresql, redis-server and temporalio-cli", program)
	}
	return "", fmt.Errorf("%s is not installed: run %s, or put it on PATH", program, filepath.Join(homes[0], setupScript))
}

// homes are the folder whose bin holds this program, if that is a release or a checkout, and the
// checkout that it is run in.
func homes() (homes []string) {
	executable, _ := os.Executable() // without it, the other places remain
	if executable, err := filepath.EvalSymlinks(executable); err == nil {
		if home := filepath.Dir(filepath.Dir(executable)); exists(home, setupScript) {
			homes = append(homes, home)
		}
	}
	for dir, _ := os.Getwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(dir, "proto/tallyport") {
			return append(homes, dir)
		}
	}
	return homes
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}
