package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// fillDisk leaves the primary no room for its tables, until both replicas of inventory have noticed.
func (b *blow) fillDisk() (string, error) {
	primary := b.primary()
	err := primary.disk.Fill()
	if err != nil {
		return "", err
	}
	err = b.awaitReadiness(false, b.replicas["inventory"], "finding the disk full")
	if err != nil {
		return "", err
	}
	b.last()
	err = primary.disk.Free()
	if err != nil {
		return "", err
	}
	recovered := make(chan error, 1)
	go func() { recovered <- b.awaitReadiness(true, b.allReplicas(), "becoming ready") }()
	b.repair = func() error { return <-recovered }
	return primary.front.name, nil
}

func (b *blow) awaitReadiness(want bool, replicas []*replica, what string) error {
	start := time.Now()
	return each(replicas, func(r *replica) error {
		what := fmt.Sprint(r.front.name, " ", what)
		err := until(b.ctx, what, func() (bool, error) {
			ready, err := r.ready(b.ctx)
			return ready == want, err
		})
		b.demand(what, time.Since(start), b.settings.Recovery)
		return err
	})
}

// ready asks what Kubernetes would.
func (r *replica) ready(ctx context.Context) (bool, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.Replace(r.process.MetricsURL, "/metrics", "/readyz", 1), nil)
	if err != nil {
		return false, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false, err
	}
	return response.StatusCode == http.StatusOK, response.Body.Close()
}
