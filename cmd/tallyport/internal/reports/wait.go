package reports

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

const (
	// noticeEvery is how long a command waits before it says what for, and between two such notices.
	noticeEvery = 3 * time.Second
	// retryPause keeps a call that fails at once from being repeated in a spin.
	retryPause = time.Second
)

// Patience is the flag of a command that needs the service to have read everything.
type Patience struct {
	Wait time.Duration `default:"30m" placeholder:"DURATION" help:"How long to ask again while the service is behind and still reading (${default})."`
}

// await makes a call for which the service first catches up. The service waits only so long, so
// the call is made again for as long as it reads without trouble.
func (p Patience) await(ctx context.Context, from service, call func() error) error {
	deadline := time.Now().Add(p.Wait)
	watching, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { sayWhatIsAwaited(watching, from) })
	defer watcher.Wait()
	defer stop()
	for {
		err := call()
		if status.Code(err) != codes.Unavailable {
			return err
		}
		progress, progressErr := from.GetProgress(ctx, &reportingv1.GetProgressRequest{})
		if progressErr != nil || progress.GetLastError() != "" {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("gave up after --wait %s: %s", p.Wait, operator.Explain(err))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryPause):
		}
	}
}

func sayWhatIsAwaited(ctx context.Context, from service) {
	ticker := time.NewTicker(noticeEvery)
	defer ticker.Stop()
	said := ""
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		progress, err := from.GetProgress(ctx, &reportingv1.GetProgressRequest{})
		if err != nil { // the call that waits will fail too
			continue
		}
		notice := "Waiting for the reporting service. " + describeWork(progress)
		if notice != said {
			fmt.Fprintln(os.Stderr, notice)
		}
		said = notice
	}
}
