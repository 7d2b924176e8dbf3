package store

import (
	"context"
	"crypto/rand"
	"log"
	"os"
	"testing"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

var server *devstack.Postgres

func TestMain(m *testing.M) {
	err := withServer(m)
	if err != nil {
		log.Fatal(err)
	}
}

func withServer(m *testing.M) error {
	dir, err := os.MkdirTemp("", "transfer-store")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	stack, err := devstack.Start(context.Background(), devstack.Config{Dir: dir})
	if err != nil {
		return err
	}
	server = stack.Postgres
	m.Run()
	return stack.Stop()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newStore is a store on a database of its own.
func newStore(t *testing.T) *Store {
	t.Parallel()
	url, err := server.Database(t.Context(), rand.Text())
	check(t, err)
	patience, err := transfer.NewPatience(nil)
	check(t, err)
	s, err := Open(t.Context(), url, transfer.Settings{Patience: patience}, "USD")
	check(t, err)
	t.Cleanup(s.Close)
	return s
}
