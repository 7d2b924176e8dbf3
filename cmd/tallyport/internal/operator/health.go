package operator

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/tallyport/tallyport/pkg/server"
)

const healthTimeout = 3 * time.Second

// Health asks a server whether it is ready, for an image that has no other program to do so.
type Health struct {
	MetricsListen string `required:"" placeholder:"ADDR" help:"The server's own --metrics-listen."`
}

func (h *Health) Run(ctx context.Context) error {
	if _, _, err := net.SplitHostPort(h.MetricsListen); err != nil {
		return fmt.Errorf("--metrics-listen: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+server.Dialable(h.MetricsListen)+"/readyz", nil)
	if err != nil {
		return err
	}
	direct := http.Client{Timeout: healthTimeout, Transport: new(http.Transport)} // not through a proxy
	response, err := direct.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server is not ready: %s", response.Status)
	}
	_, err = fmt.Println("ready")
	return err
}
