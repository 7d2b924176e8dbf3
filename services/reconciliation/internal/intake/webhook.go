package intake

import (
	"errors"
	"io"
	"log/slog"
	"net/http"

	"google.golang.org/protobuf/encoding/protojson"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/webhook"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

const maxWebhookBytes = 64 << 10

// Webhook takes payment callbacks that are signed as Standard Webhooks. One that is malformed is
// answered with 200 and its cause, since sending it again would not help.
func (in *Intake) Webhook(signer webhook.Signer, log *slog.Logger) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /payments/{source}", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxWebhookBytes))
		if err != nil {
			http.Error(w, "the body must be whole, and at most 64 KiB", http.StatusRequestEntityTooLarge)
			return
		}
		if signer.Verify(body, r.Header) != nil {
			http.Error(w, "the signature is wrong, or its timestamp is not recent", http.StatusUnauthorized)
			return
		}
		if err := apierr.Validate(&reconciliationv1.Source{Id: r.PathValue("source")}); err != nil {
			http.Error(w, "the source's "+err.Error(), http.StatusNotFound)
			return
		}
		parcel := Parcel{Source: order.SourceID(r.PathValue("source")), PaymentsOnly: true}
		parcel.addJSON(body)
		for i, letter := range parcel.Letters {
			if kind := types.Name(letter.Event.GetEventType()); letter.Err == nil && kind != order.Paid && kind != order.Refunded {
				parcel.Letters[i].Err = errors.New("the payment webhook takes only ORDER_PAID and REFUNDED")
			}
		}
		response, err := in.Take(r.Context(), parcel)
		if err != nil {
			http.Error(w, apierr.Status(r.Context(), log, err).Message(), http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, protojson.MarshalOptions{}.Format(response)) // it is stored, whether or not the sender hears
	})
	return mux
}
