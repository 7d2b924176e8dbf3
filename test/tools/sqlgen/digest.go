package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (s store) digestFile() string { return filepath.Join(s.out(), "sqlc.sum") }

// digest has a line for the settings, and for each file that sqlc reads or writes.
func (s store) digest() ([]string, error) {
	lines := []string{digestLine(configFile, s.settings)}
	for _, file := range slices.Concat(s.inputs(), s.outputs()) {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		lines = append(lines, digestLine(file, text))
	}
	return lines, nil
}

func digestLine(file string, text []byte) string {
	return fmt.Sprintf("%s %.8x\n", file, sha256.Sum256(text))
}

func (s store) writeDigest() error {
	lines, err := s.digest()
	if err != nil {
		return err
	}
	return os.WriteFile(s.digestFile(), []byte(strings.Join(lines, "")), 0o644)
}

// checkDigest fails if a file was edited, added or removed since the package was generated.
func (s store) checkDigest() error {
	current, err := s.digest()
	if err != nil {
		return err
	}
	text, err := os.ReadFile(s.digestFile())
	if err != nil {
		return fmt.Errorf("%w: run make generate", err)
	}
	recorded := slices.Collect(strings.Lines(string(text)))
	for _, line := range slices.Concat(current, recorded) {
		if !slices.Contains(current, line) || !slices.Contains(recorded, line) {
			file, _, _ := strings.Cut(line, " ")
			return fmt.Errorf("%s has changed since %s was generated: run make generate", file, s.out())
		}
	}
	return nil
}
