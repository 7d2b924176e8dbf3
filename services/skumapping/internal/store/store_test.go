package store

import (
	"testing"

	"github.com/tallyport/tallyport/pkg/postgres/postgrestest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) *Store {
	t.Parallel()
	s, err := Open(t.Context(), postgrestest.NewDatabase(t))
	check(t, err)
	t.Cleanup(s.Close)
	return s
}
