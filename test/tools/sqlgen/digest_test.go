package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

const shopConfig = "sql: [{queries: [store], schema: store/migrations, gen: {go: {out: store/sqlc}}}]"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAChangeSinceTheLastGenerationIsNamed(t *testing.T) {
	for name, c := range map[string]struct {
		// With no text, the file is removed.
		file, text string
		stale      bool
	}{
		"an edited statement":   {"store/reads.sql", "SELECT 2", true},
		"a new statement":       {"store/writes.sql", "SELECT 2", true},
		"a removed statement":   {"store/reads.sql", "", true},
		"a new migration":       {"store/migrations/002.sql", "DROP TABLE stock", true},
		"edited generated code": {"store/sqlc/reads.sql.go", "package other", true},
		"a new override":        {configFile, shopConfig + "\noverrides: {go: {}}", true},
		"a new comment":         {configFile, shopConfig + "\n# The shop", false},
		"the store's own code":  {"store/reads.go", "package store", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			must(t, os.CopyFS(".", fstest.MapFS{
				configFile:                 {Data: []byte(shopConfig)},
				"store/reads.sql":          {Data: []byte("SELECT 1")},
				"store/migrations/001.sql": {Data: []byte("CREATE TABLE stock ()")},
				"store/sqlc/reads.sql.go":  {Data: []byte("package sqlc")},
			}))
			stores, err := readStores()
			must(t, err)
			must(t, stores[0].writeDigest())
			if c.text == "" {
				must(t, os.Remove(c.file))
			} else {
				must(t, os.WriteFile(c.file, []byte(c.text), 0o644))
			}

			err = run([]string{"check"})

			if !c.stale {
				must(t, err)
			} else if err == nil || !strings.HasPrefix(err.Error(), c.file+" has changed") {
				t.Errorf("the check says: %v", err)
			}
		})
	}
}
