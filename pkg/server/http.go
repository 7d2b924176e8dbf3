package server

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

const httpTimeout = 15 * time.Second

// HTTP is a listener that a service has beside gRPC.
type HTTP struct {
	purpose, scheme string
	log             *slog.Logger
	listener        net.Listener
	server          *http.Server
}

// ListenHTTP binds an address, with the server's certificate and under its rule for those that are not loopback.
func (e Env) ListenHTTP(ctx context.Context, purpose, address string, handler http.Handler) (*HTTP, error) {
	listener, err := e.server.bindForCallers(ctx, address, e.server.security.httpTLS)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", purpose, err)
	}
	server := &http.Server{
		Handler: e.server.budget.Handler(handler), ReadTimeout: httpTimeout, WriteTimeout: httpTimeout, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: slog.NewLogLogger(e.Log.Handler(), slog.LevelDebug),
	}
	scheme := "http://"
	if e.server.security.httpTLS != nil {
		scheme = "https://"
	}
	return &HTTP{purpose: purpose, scheme: scheme, log: e.Log, listener: listener, server: server}, nil
}

// URL is where this machine reaches it.
func (h *HTTP) URL() string { return h.scheme + dialable(h.listener) }

// Run serves until ctx ends. A sender that is cut off then sends again.
func (h *HTTP) Run(ctx context.Context) {
	h.log.InfoContext(ctx, "taking "+h.purpose, "address", h.listener.Addr().String())
	context.AfterFunc(ctx, func() { _ = h.server.Close() })
	Every(ctx, h.log, "take "+h.purpose, time.Second, func(context.Context) error { return h.server.Serve(h.listener) })
}

func (h *HTTP) Close() { _ = h.listener.Close() } // Run has usually closed it
