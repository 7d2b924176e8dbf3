package api

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"time"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/services/transfer/internal/carrier"
)

const (
	maxWebhookBytes  = 4 << 20
	maxWebhookEvents = 5000
	// webhookTimeout leaves time to answer before the listener's own ends the connection.
	webhookTimeout = 10 * time.Second
)

// webhook takes the messages of DCSA subscriptions.
type webhook struct {
	server  *Server
	secrets carrier.Secrets
	log     *slog.Logger
}

// Webhook answers 204 once a message's events are stored.
func (s *Server) Webhook(secrets carrier.Secrets, log *slog.Logger) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /carriers/{name}", webhook{s, secrets, log})
	// A carrier may try the address before it takes a subscription.
	mux.HandleFunc("HEAD /carriers/{name}", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	return mux
}

func (h webhook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxWebhookBytes))
	if err != nil {
		http.Error(w, "the body must be whole, and at most 4 MiB", http.StatusRequestEntityTooLarge)
		return
	}
	if !h.secrets.Signed(r.PathValue("name"), body, r.Header.Get("Notification-Signature")) {
		http.Error(w, "Notification-Signature must be sha256= and the body's HMAC under the secret of the carrier in the path", http.StatusUnauthorized)
		return
	}
	sender := caller.ID("carrier/" + r.PathValue("name"))
	err = sender.Check()
	if err != nil {
		http.Error(w, "the path "+err.Error(), http.StatusNotFound)
		return
	}
	events, err := splitEvents(body)
	if err != nil {
		http.Error(w, "the body must be a JSON array of events", http.StatusBadRequest)
		return
	}
	if len(events) > maxWebhookEvents {
		http.Error(w, "a message must have at most 5,000 events", http.StatusRequestEntityTooLarge)
		return
	}
	h.take(w, r, sender, events)
}

// take passes over an event that cannot be read, since sending it again would not help.
func (h webhook) take(w http.ResponseWriter, r *http.Request, sender caller.ID, events []json.RawMessage) {
	ctx, cancel := context.WithTimeout(caller.With(r.Context(), sender), webhookTimeout)
	defer cancel()
	results, err := h.server.ingest(ctx, events, "", "")
	if err != nil {
		http.Error(w, apierr.Status(ctx, h.log, err).Message(), http.StatusServiceUnavailable)
		return
	}
	unreadable := slices.DeleteFunc(results, func(result *transferv1.CarrierEventResult) bool { return result.GetOutcome() != invalid })
	if len(unreadable) > 0 {
		h.log.WarnContext(ctx, "a carrier sent events that cannot be read", "caller", sender, "events", len(unreadable),
			"event_id", unreadable[0].GetEventId(), "error", unreadable[0].GetReason())
	}
	w.WriteHeader(http.StatusNoContent)
}

// splitEvents also takes one event that stands alone.
func splitEvents(body []byte) (events []json.RawMessage, err error) {
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) && json.Valid(body) {
		return []json.RawMessage{body}, nil
	}
	err = json.Unmarshal(body, &events)
	return events, err
}
