// Package console serves the pages on which staff follow stock, transfers, tickets and deliveries.
// It stores nothing, and does everything through the public APIs with its user's own token.
package console

import (
	"context"
	"errors"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/console/internal/web"
)

// Config holds the service's settings.
type Config struct {
	Listen     string `name:"console-listen" placeholder:"ADDR" help:"Address for the console's pages. By default 'serve console' has 127.0.0.1:7080, 'dev' a free port, and 'serve all' none."`
	TemporalUI string `name:"temporal-ui-url" placeholder:"URL" help:"Your namespace in the Temporal UI, such as http://localhost:8233/namespaces/default, for links to workflows."`
	// Listening, if set, is told where the console is.
	Listening func(url string) `kong:"-"`
}

type service struct {
	others *client.Client
	http   *server.HTTP
}

// Open binds the console's address. No other service need be up.
func Open(ctx context.Context, config Config, env server.Env) (server.Service, error) {
	others, err := env.ConnectForUsers("console", web.Token)
	if err != nil {
		return nil, err
	}
	s := &service{others: others}
	pages, err := web.New(web.Config{Log: env.Log, Services: others, Guard: env.Guard(), TemporalUI: config.TemporalUI})
	if err == nil {
		s.http, err = env.ListenHTTP(ctx, "console visits", config.Listen, pages)
	}
	if err != nil {
		return nil, errors.Join(err, others.Close())
	}
	if config.Listening != nil {
		config.Listening(s.http.URL())
	}
	return s, nil
}

func (*service) Name() string { return "tallyport.console" }

func (*service) Register(grpc.ServiceRegistrar) {}

func (s *service) Run(ctx context.Context) { s.http.Run(ctx) }

// Ping never fails: a page says which service is down, and shows the rest.
func (*service) Ping(context.Context) error { return nil }

func (s *service) Close() {
	s.http.Close()
	_ = s.others.Close() // it fails only if closed twice
}
