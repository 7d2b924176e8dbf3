// Package devstack runs real PostgreSQL, Redis and Temporal servers from one folder, on free
// loopback ports, for development, the demo and tests.
package devstack

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// Config says what to run.
type Config struct {
	// Dir holds the servers' data and logs. It is made if missing.
	Dir string
	// Temporal also starts Temporal, which takes a second or two.
	Temporal bool
}

// Stack is the running servers.
type Stack struct {
	Postgres *Postgres
	Redis    *Redis
	// Temporal has its address in any case, and can be started later.
	Temporal *Temporal

	lock  *os.File
	ports []Port
}

// Start brings the servers up, first ending any that a killed run left behind in the folder.
func Start(ctx context.Context, config Config) (*Stack, error) {
	dir, err := filepath.Abs(config.Dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock, free, err := tryLock(filepath.Join(dir, "stack.lock"))
	if err != nil {
		return nil, err
	}
	s := &Stack{lock: lock}
	if !free {
		return nil, errors.Join(fmt.Errorf("%s is in use by another Tallyport: stop it, or choose another folder", dir), s.Stop())
	}
	if err := s.start(ctx, dir, config.Temporal); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

func (s *Stack) start(ctx context.Context, dir string, withTemporal bool) error {
	password, err := loadPassword(filepath.Join(dir, "password"))
	if err != nil {
		return err
	}
	var ports [4]string
	for i := range ports {
		port, err := ReservePort(ctx)
		if err != nil {
			return err
		}
		s.ports, ports[i] = append(s.ports, port), port.Number()
	}
	s.Postgres, s.Redis = newPostgres(dir, ports[0], password), newRedis(dir, ports[1], password)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.Postgres.Start(ctx) })
	group.Go(func() error { return s.Redis.Start(ctx) })
	if s.Temporal = newTemporal(dir, ports[2], ports[3]); withTemporal {
		group.Go(func() error { return s.Temporal.Start(ctx) })
	}
	return group.Wait()
}

// Stop ends every server and frees the folder.
func (s *Stack) Stop() error {
	var group errgroup.Group
	if s.Postgres != nil {
		group.Go(s.Postgres.Stop)
		group.Go(s.Redis.Stop)
		group.Go(s.Temporal.Stop)
	}
	err := group.Wait()
	for _, port := range s.ports {
		port.Release()
	}
	return errors.Join(err, s.lock.Close())
}

// loadPassword returns the folder's password for PostgreSQL and Redis, which keeps the machine's
// other users out of them.
func loadPassword(path string) (string, error) {
	password, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(password) == 0) {
		password = []byte(rand.Text())
		err = os.WriteFile(path, password, 0o600)
	}
	return string(password), err
}
