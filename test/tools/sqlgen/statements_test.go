package main

import (
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

const module = "github.com/tallyport/tallyport/"

var statementConstant = regexp.MustCompile("(?s)`(-- name: (\\w+).*?)`\n")

// sqlc sees a shared package's statements beside only one service's tables.
func TestEveryStatementIsPreparedByEachDatabaseThatItRunsOn(t *testing.T) {
	t.Chdir("../../..")
	stores, err := readStores()
	must(t, err)
	must(t, check(stores))
	must(t, withDatabases(t.Context(), stores, func(server string) error {
		for _, user := range stores {
			conn, err := pgx.Connect(t.Context(), server+"/"+user.database())
			must(t, err)
			for _, s := range usedBy(t, user, stores) {
				prepareAll(t, conn, s)
			}
			must(t, conn.Close(t.Context()))
		}
		return nil
	}))
}

// usedBy returns a store, and those that its package imports.
func usedBy(t *testing.T, user store, stores []store) []store {
	pkg, err := build.ImportDir(user.folder(), 0)
	must(t, err)
	return slices.DeleteFunc(slices.Clone(stores), func(s store) bool {
		return s.folder() != user.folder() && !slices.Contains(pkg.Imports, module+s.folder())
	})
}

func (s store) folder() string {
	return filepath.Dir(s.inputs()[0])
}

func prepareAll(t *testing.T, conn *pgx.Conn, s store) {
	statements := statementConstant.FindAllStringSubmatch(readAll(t, s.outputs()), -1)
	written := strings.Count(readAll(t, s.inputs()), "-- name:")
	if len(statements) != written {
		t.Errorf("%s has %d statements, of which sqlc took %d", s.folder(), written, len(statements))
	}
	for _, statement := range statements {
		_, err := conn.Prepare(t.Context(), "", statement[1])
		if err != nil {
			t.Errorf("%s of %s, in the database %s: %v", statement[2], s.folder(), conn.Config().Database, err)
		}
	}
}

func readAll(t *testing.T, files []string) string {
	var all strings.Builder
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		all.Write(text)
	}
	return all.String()
}
