// Package api holds the gRPC handlers of reporting.
package api

import (
	"time"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/reporting/internal/follow"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
	"github.com/tallyport/tallyport/services/reporting/internal/stream"
)

// Server implements ReportingService.
type Server struct {
	reportingv1.UnsafeReportingServiceServer // a missing handler fails the build

	Store    *store.Store
	Follower *follow.Follower
	Others   *client.Client
	// Reports bounds how many run at once.
	Reports *stream.Limiter
	// Currency is that of every value in a report.
	Currency string
	// Zone is where days and months begin, unless a request names another.
	Zone *time.Location
}
