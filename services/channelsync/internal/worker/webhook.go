package worker

import (
	"errors"
	"io"
	"net/http"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const maxWebhookBytes = 4 << 20

// Webhook takes the platforms' messages, on any replica. It answers once a message is stored.
func (s *Supervisor) Webhook() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /channels/{channel}", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxWebhookBytes))
		if err != nil {
			http.Error(w, "the body must be whole, and at most 4 MiB", http.StatusRequestEntityTooLarge)
			return
		}
		err = s.take(r, body)
		if _, unknown := errors.AsType[*apierr.NotFoundError](err); unknown || errors.Is(err, platform.ErrSignature) {
			http.Error(w, "the signature is wrong, or the channel takes no webhooks", http.StatusUnauthorized)
		} else if invalid, is := errors.AsType[*apierr.InvalidError](err); is {
			http.Error(w, invalid.Error(), http.StatusBadRequest)
		} else if err != nil {
			http.Error(w, apierr.Status(r.Context(), s.Log, err).Message(), http.StatusServiceUnavailable)
		}
	})
	return mux
}

func (s *Supervisor) take(r *http.Request, body []byte) error {
	ctx, id := r.Context(), listing.ChannelID(r.PathValue("channel"))
	if err := apierr.Validate(&channelsyncv1.GetConnectionRequest{ChannelId: string(id)}); err != nil {
		return err
	}
	connection, err := s.Store.Connection(ctx, id)
	if err != nil {
		return err
	}
	c, err := s.newChannel(connection)
	if err != nil {
		return err
	}
	notifier, notifies := c.shop.(platform.Notifier)
	credentials, err := s.Store.Credentials(ctx, id)
	if err != nil {
		return err
	}
	if !notifies || notifier.Verify(credentials.Secret, r.Header, body) != nil {
		return platform.ErrSignature
	}
	snapshots, err := notifier.Notice(r.Header, body)
	if err != nil {
		return apierr.Invalid("body", "is not an order")
	}
	progress, err := s.Store.Progress(ctx, id)
	if err != nil {
		return err
	}
	if len(snapshots) == 0 || progress.Fetched.IsZero() { // the first import will come to it
		return s.Store.AskForPoll(ctx, id)
	}
	err = c.accept(ctx, snapshots, progress.Poll)
	if err != nil {
		return err
	}
	return s.Store.AskForPoll(ctx, id) // only a poll says where its units are to ship from
}
