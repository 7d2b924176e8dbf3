package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const configFile = "sqlc.yaml"

// store is an entry of sqlc.yaml: some statements, their schema, and the package made of them.
type store struct {
	// Queries are folders or files.
	Queries  []string
	Schema   string
	Database struct{ URI string }
	Gen      struct{ Go struct{ Out string } }
	// settings are all that sqlc.yaml says for this store, without comments or layout.
	settings []byte
}

func readStores() ([]store, error) {
	text, err := os.ReadFile(configFile)
	if err != nil {
		return nil, err
	}
	var config struct{ SQL []store }
	var whole struct {
		SQL    []any
		Shared map[string]any `yaml:",inline"`
	}
	err = errors.Join(yaml.Unmarshal(text, &config), yaml.Unmarshal(text, &whole))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", configFile, err)
	}
	for i := range config.SQL {
		config.SQL[i].settings, err = yaml.Marshal([]any{whole.Shared, whole.SQL[i]})
		if err != nil {
			return nil, err
		}
	}
	return config.SQL, nil
}

func (s store) database() string { return path.Base(s.Database.URI) }

func (s store) out() string { return s.Gen.Go.Out }

// inputs are the files of statements, and the migrations.
func (s store) inputs() (files []string) {
	for _, source := range slices.Concat(s.Queries, []string{s.Schema}) {
		if strings.HasSuffix(source, ".sql") {
			files = append(files, source)
		} else {
			files = append(files, filesIn(source, "*.sql")...)
		}
	}
	return files
}

func (s store) outputs() []string { return filesIn(s.out(), "*.go") }

// removeOrphans deletes what was made of a file that is gone, which sqlc leaves behind.
func (s store) removeOrphans() (err error) {
	for _, output := range filesIn(s.out(), "*.sql.go") {
		madeIt := func(input string) bool { return filepath.Base(input)+".go" == filepath.Base(output) }
		if !slices.ContainsFunc(s.inputs(), madeIt) {
			err = errors.Join(err, os.Remove(output))
		}
	}
	return err
}

func filesIn(folder, pattern string) []string {
	files, _ := filepath.Glob(filepath.Join(folder, pattern)) // only a malformed pattern fails
	return files
}
