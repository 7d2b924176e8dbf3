package access

import (
	"cmp"
	"crypto"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"
)

// DefaultKeyFile is where the commands keep the key file unless they are told otherwise.
const DefaultKeyFile = "token.pub"

// keyFile holds the public keys and the revocations. They share a file so that no replica can be
// given the one without the other.
type keyFile struct {
	keys    []crypto.PublicKey
	revoked revocations
}

// parseKeyFile takes nothing that it does not understand, which could be a damaged revocation.
// With an error it still returns every revocation that it could read.
func parseKeyFile(text string) (keyFile, error) {
	file := keyFile{revoked: revocations{}}
	var firstProblem error
	var block string // the lines of a key so far
	for n, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		var problem error
		switch {
		case line == "" || strings.HasPrefix(line, "#"):
		case strings.HasPrefix(line, "-----END"):
			problem = file.addKey(block + line + "\n")
			block = ""
		case strings.HasPrefix(line, "-----BEGIN"), block != "" && !strings.HasPrefix(line, "revoked "):
			block += line + "\n"
		default:
			problem = file.addRevocation(line)
		}
		if problem != nil && firstProblem == nil {
			firstProblem = fmt.Errorf("line %d: %w", n+1, problem)
		}
	}
	if block != "" || len(file.keys) == 0 {
		return file, cmp.Or(firstProblem, errNoKey)
	}
	return file, firstProblem
}

var errNoKey = errors.New("it must hold whole Ed25519 public keys in PEM, as `tallyport token keygen` writes them")

func (f *keyFile) addKey(text string) error {
	block, _ := pem.Decode([]byte(text))
	// pem.Decode passes over a damaged block, and whatever else stands before the last one.
	if block == nil || strings.Count(text, "-----BEGIN") > 1 {
		return errNoKey
	}
	parsed, _ := x509.ParsePKIXPublicKey(block.Bytes) // nil if it fails
	key, ok := parsed.(ed25519.PublicKey)
	if !ok {
		return errNoKey
	}
	f.keys = append(f.keys, key)
	return nil
}

func (f *keyFile) addRevocation(line string) error {
	revocation, err := parseRevocation(line)
	if err == nil {
		f.revoked.add(revocation)
	}
	return err
}

// Revoke adds a revocation to a key file, which must be one that a server would take.
func Revoke(path string, revocation Revocation) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := parseKeyFile(string(text))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if file.revoked.has(revocation) {
		return nil
	}
	return AddToKeyFile(path, revocation.String()+"\n")
}

// AddToKeyFile appends lines in one write. The file is never replaced, so two commands at once lose
// nothing, and a container that has it mounted sees the change.
func AddToKeyFile(path, lines string) error {
	before, _ := os.ReadFile(path) // it may be new, and any other failure comes again below
	if len(before) > 0 && before[len(before)-1] != '\n' {
		lines = "\n" + lines
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(lines)
	return errors.Join(err, file.Sync(), file.Close())
}
