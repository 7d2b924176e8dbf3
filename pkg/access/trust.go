package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
)

// trust is the key file as a replica holds it between two changes.
type trust struct {
	keyFile
	// replaced is closed at the next change.
	replaced chan struct{}
}

// trustSource follows the key file. Whatever becomes of that, it forgets no revocation.
type trustSource struct {
	log     *slog.Logger
	path    string
	current atomic.Pointer[trust]
	broken  atomic.Bool

	// Only reload uses the rest. optional means that there has been no file so far, and need be none.
	optional bool
	// text is the file as it was last parsed, or nil, and problem what was wrong with it.
	text    *string
	problem error
}

// newTrustSource needs no file on a server that takes only an issuer's tokens. That one looks where
// the commands write by default, and heeds the revocations there but not the keys.
func newTrustSource(config Config, log *slog.Logger) (*trustSource, error) {
	path, err := filepath.Abs(cmp.Or(config.TokenKeys, DefaultKeyFile))
	if err != nil {
		return nil, err
	}
	s := &trustSource{log: log, path: path, optional: config.TokenKeys == ""}
	s.current.Store(&trust{keyFile: keyFile{revoked: revocations{}}, replaced: make(chan struct{})})
	err = s.reload(context.Background())
	if s.optional {
		log.Warn("no token is revoked, since there is no key file: make it with `tallyport token keygen`, or name one with --token-keys", "file", path)
	}
	return s, err
}

func (s *trustSource) reload(ctx context.Context) error {
	err := s.read(ctx)
	s.broken.Store(err != nil)
	return err
}

func (s *trustSource) read(ctx context.Context) error {
	content, err := os.ReadFile(s.path)
	if s.optional && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	s.optional = false
	if err != nil {
		return err
	}
	text := string(content)
	if s.text == nil || *s.text != text {
		s.text = &text
		s.problem = s.adopt(ctx, text)
		if s.problem != nil && s.broken.Load() { // the caller logs only the first failure in a row
			s.log.WarnContext(ctx, "the key file has changed, and is still broken", "error", s.problem)
		}
	}
	return s.problem
}

func (s *trustSource) adopt(ctx context.Context, text string) error {
	before := s.current.Load()
	file, err := parseKeyFile(text)
	next := &trust{keyFile: keyFile{keys: file.keys, revoked: before.revoked.with(file.revoked)}, replaced: make(chan struct{})}
	if err != nil {
		next.keys = before.keys // it may be half written
	}
	s.current.Store(next)
	close(before.replaced)
	if err != nil {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	lost := before.revoked.notIn(file.revoked)
	if len(lost) > 0 {
		return fmt.Errorf("%s has lost revocations, which hold only until this replica restarts: put back the lines %v", s.path, lost)
	}
	s.log.InfoContext(ctx, "read the key file", "file", s.path, "keys", len(file.keys), "revocations", len(file.revoked))
	return nil
}
