// Package web holds the console's routes and pages.
package web

import (
	"context"
	"embed"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/client"
)

const (
	// A panel that takes longer says so, and the rest of its page is shown.
	readTimeout  = 5 * time.Second
	writeTimeout = 12 * time.Second
	maxFormBytes = 64 << 10
)

//go:embed static
var static embed.FS

// Config is what the pages need.
type Config struct {
	Log      *slog.Logger
	Services *client.Client
	// Guard is nil where nobody signs in.
	Guard      *access.Guard
	TemporalUI string
}

type console struct {
	Config
	templates templates
}

// New returns the console's handler. Ids are in queries and forms, since they may hold any character.
func New(config Config) (http.Handler, error) {
	if ui, err := url.Parse(config.TemporalUI); config.TemporalUI != "" && (err != nil || ui.Scheme != "http" && ui.Scheme != "https") {
		return nil, fmt.Errorf("--temporal-ui-url must be an http or https URL, not %q", config.TemporalUI)
	}
	parsed, err := parseTemplates()
	if err != nil {
		return nil, err
	}
	c, mux := &console{Config: config, templates: parsed}, http.NewServeMux()
	for pattern, handle := range map[string]func(*visit){
		"GET /{$}":                overview,
		"GET /stock":              stock,
		"GET /stock/sku":          oneSKU,
		"GET /orders":             orders,
		"GET /orders/order":       oneOrder,
		"GET /transfers":          transfers,
		"GET /transfers/transfer": oneTransfer,
		"POST /transfers/resolve": resolveException,
		"GET /tickets":            tickets,
		"GET /tickets/ticket":     oneTicket,
		"POST /tickets/decide":    decideTicket,
		"GET /listings":           unmappedListings,
		"POST /listings/accept":   acceptSuggestion,
		"GET /dispatch":           tasks,
		"GET /dispatch/task":      oneTask,
		"POST /dispatch/reassign": reassignTask,
		"GET /":                   func(v *visit) { v.showAs(http.StatusNotFound, "missing", nil) },
	} {
		mux.Handle(pattern, c.handle(signedIn(handle)))
	}
	mux.Handle("POST /sign-in", c.handle(signIn))
	mux.Handle("POST /sign-out", c.handle(signOut))
	mux.Handle("POST /language", c.handle(chooseLanguage))
	mux.Handle("GET /static/", http.FileServerFS(static))
	return c.protect(http.NewCrossOriginProtection().Handler(mux)), nil
}

func (c *console) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Any site can point its own name at this address, and with no token nothing else would stop it.
		if host := (&url.URL{Host: r.Host}).Hostname(); c.Guard == nil && !strings.EqualFold(host, "localhost") && net.ParseIP(host) == nil {
			http.Error(w, "Without tokens, the console answers only to localhost or an IP address.", http.StatusMisdirectedRequest)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'; form-action 'self'; base-uri 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "private, no-cache")
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		next.ServeHTTP(w, r)
	})
}

func (c *console) handle(page func(*visit)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := r.ParseForm(); err != nil {
			http.Error(w, "The form cannot be read: "+err.Error(), http.StatusBadRequest)
			return
		}
		timeout := readTimeout
		if r.Method == http.MethodPost {
			timeout = writeTimeout
		}
		ctx, cancel := context.WithTimeout(r.Context(), timeout)
		v := &visit{console: c, Client: c.Services, ctx: ctx, w: w, r: r, Language: languageOf(r)}
		defer v.calls.Wait()
		defer cancel()
		page(v)
	})
}
