// Package durable connects a service to Temporal and runs its worker.
package durable

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/operatorservice/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/opentelemetry"
	"go.temporal.io/sdk/interceptor"
	sdklog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"

	"github.com/tallyport/tallyport/pkg/gauge"
	"github.com/tallyport/tallyport/pkg/server"
)

const (
	checkTimeout  = 2 * time.Second
	scrapeTimeout = time.Second / 2
	setUpTimeout  = 10 * time.Second
)

// Config says where Temporal is.
type Config struct {
	Address   string `name:"temporal-address" required:"" placeholder:"ADDR" help:"Where Temporal listens."`
	Namespace string `name:"temporal-namespace" default:"default" help:"Temporal namespace, one for each installation."`
	Prefix    string `name:"temporal-task-queue-prefix" default:"tallyport" help:"Start of every task queue's name."`

	Credentials `embed:""`
}

// Client is one service's connection, and the task queue of its workflows.
type Client struct {
	client.Client
	TaskQueue string
	namespace string
	log       *slog.Logger
}

// Connect returns a client that connects on first use, so that a service starts while Temporal is down.
func Connect(config Config, service string, env server.Env) (*Client, error) {
	options := client.Options{HostPort: config.Address, Namespace: config.Namespace, Logger: sdklog.NewStructuredLogger(env.Log)}
	// A poll that fails is tried again up to 10 s later. One that waits for the connection goes as
	// soon as Temporal is back.
	options.ConnectionOptions.DialOptions = []grpc.DialOption{
		grpc.WithDefaultCallOptions(grpc.WaitForReady(true)),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff: backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: time.Second}, MinConnectTimeout: setUpTimeout,
		}),
	}
	if err := config.apply(&options); err != nil {
		return nil, err
	}
	if env.Tracer != nil {
		tracing, err := opentelemetry.NewTracingInterceptor(opentelemetry.TracerOptions{Tracer: env.Tracer})
		if err != nil {
			return nil, err
		}
		options.Interceptors = []interceptor.ClientInterceptor{tracing}
	}
	c, err := client.NewLazyClient(options)
	if err != nil {
		return nil, fmt.Errorf("connect to Temporal: %w", err)
	}
	connection := &Client{Client: c, TaskQueue: config.Prefix + "-" + service, namespace: config.Namespace, log: env.Log}
	if err := connection.measure(env.Meter); err != nil {
		c.Close()
		return nil, err
	}
	return connection, nil
}

func (c *Client) measure(meter metric.Meter) error {
	up, err := meter.Int64ObservableGauge("tallyport.temporal.up", metric.WithDescription("1 if Temporal answered this scrape in time."))
	if err == nil {
		_, err = meter.RegisterCallback(func(ctx context.Context, observer metric.Observer) error {
			ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
			defer cancel()
			observer.ObserveInt64(up, gauge.Of(c.Check(ctx) == nil), metric.WithAttributes(attribute.String("task_queue", c.TaskQueue)))
			return nil
		}, up)
	}
	return err
}

// Check fails soon if Temporal is down. Any other call would keep trying until its deadline.
func (c *Client) Check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	// Not CheckHealth, which Temporal Cloud refuses to an API key. Every client makes this call to connect.
	_, err := c.WorkflowService().GetSystemInfo(ctx, new(workflowservice.GetSystemInfoRequest))
	return err
}

// Work runs a worker until ctx ends or Temporal turns it away. It first adds the search attributes
// that its workflows set, without which they could not go on.
func (c *Client) Work(ctx context.Context, attributes []temporal.SearchAttributeKey, register func(worker.Registry)) error {
	err := c.AddAttributes(ctx, attributes)
	if err != nil {
		return fmt.Errorf("add search attributes to Temporal: %w", err)
	}
	failed := make(chan error, 1)
	options := workerOptions()
	options.OnFatalError = func(err error) { failed <- err }
	w := worker.New(c.Client, c.TaskQueue, options)
	register(w)
	if err := w.Start(); err != nil {
		return err
	}
	defer w.Stop()
	select {
	case <-ctx.Done():
		return nil
	case err := <-failed:
		return err
	}
}

func workerOptions() worker.Options {
	return worker.Options{Interceptors: []interceptor.WorkerInterceptor{new(heartbeats)}, MaxHeartbeatThrottleInterval: heartbeatInterval}
}

// AddAttributes adds the search attributes that the namespace lacks.
func (c *Client) AddAttributes(ctx context.Context, attributes []temporal.SearchAttributeKey) error {
	if len(attributes) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, setUpTimeout)
	defer cancel()
	existing, err := c.OperatorService().ListSearchAttributes(ctx, &operatorservice.ListSearchAttributesRequest{Namespace: c.namespace})
	missing := map[string]enums.IndexedValueType{}
	for _, key := range attributes {
		if _, there := existing.GetCustomAttributes()[key.GetName()]; !there {
			missing[key.GetName()] = key.GetValueType()
		}
	}
	if err == nil && len(missing) > 0 {
		_, err = c.OperatorService().AddSearchAttributes(ctx, &operatorservice.AddSearchAttributesRequest{Namespace: c.namespace, SearchAttributes: missing})
	}
	if _, denied := errors.AsType[*serviceerror.PermissionDenied](err); denied { // as on Temporal Cloud
		c.log.InfoContext(ctx, "Temporal's search attributes are left to its administrator", "attributes", fmt.Sprint(missing))
		return nil
	}
	return err
}

var punctuation = regexp.MustCompile(`[[:punct:]]`)

// Plain keeps text as it is in the Markdown of a summary or of details.
func Plain(text string) string { return punctuation.ReplaceAllString(text, `\$0`) }
