package main

import (
	"context"
	"embed"
	"fmt"
	"log/slog"
	"net"
	"os"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/server"
)

const (
	empty     = "empty"
	lua       = "lua"
	rowLock   = "row_lock"
	update    = "update"
	tallyport = "tallyport"
	// joined is Tallyport through a client that joins its calls.
	joined = "joined"
)

var (
	//go:embed *.sql
	sqlFiles embed.FS
	//go:embed baseline.lua
	takeLua string

	queries    = mustLoadStatements(sqlFiles)
	takeScript = redis.NewScript(takeLua)
	errSoldOut = status.Error(codes.FailedPrecondition, "sold out")
)

// baselineServer answers Reserve and ReassignTask in one of the plain ways, in a process of its own. It has
// Tallyport's transport and runtime settings, but no validation, metrics, ledger or feed.
type baselineServer struct {
	Kind        string `arg:""`
	Connections int32
	DatabaseURL string `env:"BENCH_DATABASE_URL"`
	RedisURL    string `env:"BENCH_REDIS_URL"`

	inventoryv1.UnimplementedInventoryServiceServer `kong:"-"`
	pool                                            *pgxpool.Pool
	redis                                           *redis.Client
}

func (b *baselineServer) Run(ctx context.Context) (err error) {
	// The same help for the planner that Tallyport gives itself.
	settings := map[string]string{"plan_cache_mode": "force_generic_plan", "enable_seqscan": "off"}
	database, err := postgres.Open(ctx, b.DatabaseURL, "public")
	if err != nil {
		return err
	}
	defer database.Close()
	if b.pool, err = database.Pool(ctx, b.Connections, settings); err != nil {
		return err
	}
	if b.redis, err = openRedis(b.RedisURL); err != nil {
		return err
	}
	defer b.redis.Close()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	rpc := grpc.NewServer(server.TransportOptions()...)
	inventoryv1.RegisterInventoryServiceServer(rpc, b)
	dispatchv1.RegisterDispatchServiceServer(rpc, bareDispatch{pool: b.pool})
	context.AfterFunc(ctx, rpc.Stop)
	slog.New(slog.NewJSONHandler(os.Stderr, nil)).InfoContext(ctx, "serving", "address", listener.Addr().String())
	return rpc.Serve(listener)
}

func openRedis(url string) (*redis.Client, error) {
	options, err := redis.ParseURL(url)
	if err != nil {
		return nil, err
	}
	options.PoolSize = 256 // no caller waits for a connection
	return redis.NewClient(options), nil
}

func (b *baselineServer) Reserve(ctx context.Context, req *inventoryv1.ReserveRequest) (*inventoryv1.ReserveResponse, error) {
	if b.Kind == empty {
		return &inventoryv1.ReserveResponse{}, nil
	}
	skus, quantities := make([]string, len(req.GetLines())), make([]int64, len(req.GetLines()))
	for i, line := range req.GetLines() {
		skus[i], quantities[i] = line.GetSku(), line.GetQuantity()
	}
	var taken bool
	var err error
	switch b.Kind {
	case lua:
		taken, err = b.oneScript(ctx, skus, quantities)
	case rowLock:
		taken, err = b.lockRows(ctx, req.GetOrderId(), skus, quantities)
	case update:
		taken, err = b.oneStatement(ctx, req.GetOrderId(), skus, quantities)
	default:
		err = fmt.Errorf("no baseline is called %s", b.Kind)
	}
	if err == nil && !taken {
		err = errSoldOut
	}
	return &inventoryv1.ReserveResponse{}, err
}

func (b *baselineServer) oneScript(ctx context.Context, skus []string, quantities []int64) (bool, error) {
	args := make([]any, len(quantities))
	for i, quantity := range quantities {
		args[i] = quantity
	}
	return takeScript.Run(ctx, b.redis, skus, args...).Bool()
}

// lockRows stores the order before it takes the locks, to hold them as briefly as it can.
func (b *baselineServer) lockRows(ctx context.Context, id string, skus []string, quantities []int64) (bool, error) {
	tx, err := b.pool.Begin(ctx)
	if err != nil {
		return false, err
	}
	defer tx.Rollback(ctx) //nolint:errcheck // after a commit there is nothing to roll back
	if _, err := tx.Exec(ctx, queries.Get("insert_order"), id, skus, quantities); err != nil {
		return false, err
	}
	rows, _ := tx.Query(ctx, queries.Get("lock_stock"), skus) // rows carries the error
	available, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil {
		return false, err
	}
	for i, quantity := range quantities {
		if available[i] < quantity {
			return false, nil
		}
	}
	if _, err := tx.Exec(ctx, queries.Get("take_stock"), skus, quantities); err != nil {
		return false, err
	}
	return true, tx.Commit(ctx)
}

func (b *baselineServer) oneStatement(ctx context.Context, id string, skus []string, quantities []int64) (bool, error) {
	statement, args := "reserve_lines", []any{id, skus, quantities}
	if len(skus) == 1 {
		statement, args = "reserve_line", []any{id, skus[0], quantities[0]}
	}
	tag, err := b.pool.Exec(ctx, queries.Get(statement), args...)
	return tag.RowsAffected() == 1, err
}

type bareDispatch struct {
	dispatchv1.UnimplementedDispatchServiceServer
	pool *pgxpool.Pool
}

func (b bareDispatch) ReassignTask(ctx context.Context, req *dispatchv1.ReassignTaskRequest) (*dispatchv1.ReassignTaskResponse, error) {
	tag, err := b.pool.Exec(ctx, queries.Get("reassign"), req.GetTaskId(), req.GetSiteId(), req.GetVersion(), req.GetToRiderId())
	if err == nil && tag.RowsAffected() == 0 {
		err = status.Error(codes.Aborted, "stale")
	}
	return &dispatchv1.ReassignTaskResponse{}, err
}
