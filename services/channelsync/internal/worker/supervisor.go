// Package worker does channel sync's work: it follows the feeds, and for each connection keeps the
// platform's figures and brings in its orders.
package worker

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const (
	leaseTerm         = 3 * time.Second
	supervisePause    = 250 * time.Millisecond
	reconnectInterval = 250 * time.Millisecond
)

// Supervisor runs the jobs whose leases this replica holds.
type Supervisor struct {
	Store  *store.Store
	Others *client.Client
	Log    *slog.Logger

	jobs map[string]*job
}

type job struct {
	version string
	renewed time.Time
	stop    context.CancelFunc
	done    chan struct{}
}

type wantedJob struct {
	version string
	run     func(context.Context)
}

// Run returns once ctx has ended and every job has stopped.
func (s *Supervisor) Run(ctx context.Context) {
	s.jobs = map[string]*job{}
	server.Every(ctx, s.Log, "supervise channels", supervisePause, s.supervise)
	for _, j := range s.jobs {
		<-j.done
	}
}

func (s *Supervisor) supervise(ctx context.Context) error {
	connections, err := s.Store.AllConnections(ctx)
	if err != nil {
		return err
	}
	wanted := map[string]wantedJob{}
	for _, c := range connections {
		if c.Settings.Mode != connection.Paused {
			wanted["feeds"] = wantedJob{run: s.followFeeds} // with no channel, nothing is read
			wanted["shares"] = wantedJob{run: s.shareLastUnits}
			shared, version := amongSiblings(c, connections)
			wanted["channel/"+string(c.Channel)] = wantedJob{version, func(ctx context.Context) { s.runChannel(ctx, shared) }}
		}
	}
	for name, j := range s.jobs {
		if w, still := wanted[name]; !still || w.version != j.version {
			j.stop()
		}
		select {
		case <-j.done: // only then may it start again
			delete(s.jobs, name)
		default:
		}
	}
	for name, w := range wanted {
		if err := s.keep(ctx, name, w); err != nil {
			return err
		}
	}
	return nil
}

func (s *Supervisor) keep(ctx context.Context, name string, w wantedJob) error {
	j := s.jobs[name]
	if j != nil && time.Since(j.renewed) < leaseTerm/3 {
		return nil
	}
	switch taken, err := s.Store.Leases().Take(ctx, name, leaseTerm); {
	case err != nil:
		return err
	case j != nil && taken:
		j.renewed = time.Now()
	case j != nil:
		j.stop()
	case taken:
		ctx, stop := context.WithCancel(ctx)
		j = &job{version: w.version, renewed: time.Now(), stop: stop, done: make(chan struct{})}
		s.jobs[name] = j
		go func() {
			defer close(j.done)
			w.run(ctx)
		}()
	}
	return nil
}

func (s *Supervisor) followFeeds(ctx context.Context) {
	var feeds sync.WaitGroup
	feeds.Go(func() {
		server.Every(ctx, s.Log, "follow inventory for channels", reconnectInterval, s.followInventory)
	})
	feeds.Go(func() {
		server.Every(ctx, s.Log, "follow SKU mapping for channels", reconnectInterval, s.followMapping)
	})
	feeds.Wait()
}
