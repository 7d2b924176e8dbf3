// Command sqlgen runs sqlc against a PostgreSQL that has every service's migrations, and records a
// digest of what went in and came out. Checking that digest needs neither sqlc nor a server.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
)

func main() {
	err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 || (args[0] != "generate" && args[0] != "check") {
		return errors.New("usage, in the folder of sqlc.yaml: sqlgen generate|check")
	}
	stores, err := readStores()
	if err != nil {
		return err
	}
	if args[0] == "check" {
		return check(stores)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return generate(ctx, stores)
}

func generate(ctx context.Context, stores []store) error {
	err := withDatabases(ctx, stores, func(server string) error {
		sqlc := exec.CommandContext(ctx, "sqlc", "generate")
		sqlc.Env = append(os.Environ(), "SQLC_SERVER="+server)
		sqlc.Stdout, sqlc.Stderr = os.Stdout, os.Stderr
		return sqlc.Run()
	})
	if err != nil {
		return fmt.Errorf("generate the statements: %w", err)
	}
	for _, s := range stores {
		err = errors.Join(err, s.removeOrphans(), s.writeDigest())
	}
	return err
}

func check(stores []store) (err error) {
	for _, s := range stores {
		err = errors.Join(err, s.checkDigest())
	}
	return err
}
