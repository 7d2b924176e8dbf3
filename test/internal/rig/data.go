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
	return outside("TALLYPORT_TEST_DATA", "data", pattern)
}

// Specifications is PublicData for the platforms' API specifications, and TALLYPORT_TEST_SPECS.
func Specifications(pattern string) ([]string, error) {
	return outside("TALLYPORT_TEST_SPECS", "specs", pattern)
}

func outside(variable, folder, pattern string) ([]string, error) {
	_, here, _, _ := runtime.Caller(0)
	files, err := filepath.Glob(filepath.Join(cmp.Or(os.Getenv(variable), filepath.Join(here, "../../../../../shared", folder)), pattern))
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("the public files %s are not here: see CONTRIBUTING.md", pattern)
	}
	return files, err
}
