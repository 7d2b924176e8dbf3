package apierr

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"google.golang.org/grpc/codes"
)

func TestTheCauseOfAnOutageIsLoggedOnceInAWhile(t *testing.T) {
	full := &pgconn.PgError{Code: "53100", Message: `could not extend file "base/5/16384"`}
	cases := []struct {
		err          error
		told, logged string
	}{
		{full, "PostgreSQL is unavailable (its disk is full) and", "could not extend file"},
		{&pgconn.PgError{Code: "25006", Message: "cannot execute INSERT"}, "PostgreSQL is unavailable (it is read-only) and", "cannot execute INSERT"},
		{&pgconn.PgError{Code: "53200", Message: "out of memory"}, "PostgreSQL is unavailable and", "out of memory"},
		{io.ErrUnexpectedEOF, "PostgreSQL is unavailable and", "unexpected EOF"},
		{&UnavailableError{Server: "Redis", Cause: errors.New("connection refused")}, "Redis is unavailable and", "connection refused"},
	}
	synctest.Test(t, func(t *testing.T) {
		var lines strings.Builder
		log := slog.New(slog.NewTextHandler(&lines, nil))
		for round := 1; round <= 2; round++ {
			for _, c := range cases {
				for range 3 {
					got := Status(t.Context(), log, fmt.Errorf("reserve: %w", c.err))
					if got.Code() != codes.Unavailable || !strings.HasPrefix(got.Message(), c.told) || strings.Contains(got.Message(), c.logged) {
						t.Errorf("%v: the caller got %v, want %q", c.err, got, c.told)
					}
				}
				if n := strings.Count(lines.String(), c.logged); n != round {
					t.Errorf("%v is logged %d times in %d intervals", c.err, n, round)
				}
			}
			time.Sleep(outageInterval)
		}
	})
}
