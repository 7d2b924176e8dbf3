package main

import (
	"fmt"
	"io/fs"
	"strings"
)

// statements are the SQL of the baselines and fixtures, by name. In a .sql file, "-- name: x" starts the statement x.
type statements map[string]string

// mustLoadStatements reads every .sql file in files. They are compiled in, so a fault is a bug.
func mustLoadStatements(files fs.FS) statements {
	queries := statements{}
	err := fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".sql") {
			return err
		}
		text, err := fs.ReadFile(files, path)
		for _, statement := range strings.Split(string(text), "-- name: ")[1:] {
			name, _, _ := strings.Cut(statement, "\n")
			if _, taken := queries[name]; taken {
				return fmt.Errorf("%s: a second statement is named %s", path, name)
			}
			queries[name] = "-- " + statement // the name then shows in pg_stat_activity
		}
		return err
	})
	if err != nil {
		panic(err)
	}
	return queries
}

// Get returns the named statement.
func (q statements) Get(name string) string {
	statement, ok := q[name]
	if !ok {
		panic("no SQL statement is named " + name)
	}
	return statement
}
