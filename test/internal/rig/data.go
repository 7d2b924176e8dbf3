package rig

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// PublicData returns the files that match a pattern in the folder of public data sets, which is
// not part of the project. TALLYPORT_TEST_DATA names it; by default it is beside the checkout.
func PublicData(pattern string) ([]string, error) {
	_, here, _, _ := runtime.Caller(0)
	dir := cmp.Or(os.Getenv("TALLYPORT_TEST_DATA"), filepath.Join(here, "../../../../../shared/data"))
	files, err := filepath.Glob(filepath.Join(dir, pattern))
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("the public data set %s is not here: see CONTRIBUTING.md", pattern)
	}
	return files, err
}
