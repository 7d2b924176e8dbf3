package main

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
)

func init() { toxics.Register("tap", new(tap)) }

// commitReply is the end of PostgreSQL's message that a transaction has committed.
var commitReply = []byte("COMMIT\x00")

// link is a toxiproxy in front of one server.
type link struct {
	name, address, upstream string

	// proxy is nil while the link is cut.
	proxy             *toxiproxy.Proxy
	requests, replies *tap
}

// join lets connections through.
func (l *link) join() (err error) {
	l.cut()
	api := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	proxy := toxiproxy.NewProxy(api, l.name, l.address, l.upstream)
	if l.requests, err = addTap(proxy, "upstream"); err != nil {
		return err
	}
	if l.replies, err = addTap(proxy, "downstream"); err != nil {
		return err
	}
	if err = proxy.Start(); err == nil {
		l.proxy = proxy
	}
	return err
}

// cut closes the link's connections, with whatever they held back, and refuses new ones.
func (l *link) cut() {
	if l.proxy != nil {
		l.proxy.Stop()
		close(l.requests.cut)
		close(l.replies.cut)
		l.proxy = nil
	}
}

// stall holds everything back, as a network that drops packets does, and returns how to let it through.
func (l *link) stall() (resume func()) {
	requests, replies := l.requests.stall(), l.replies.stall()
	return func() { requests(); replies() }
}

// tap is a toxic that is always there and is switched from outside. Toxiproxy can deadlock when its
// own are added or removed while a connection breaks, which here they do all the time.
type tap struct {
	delay   atomic.Int64
	stalled atomic.Pointer[chan struct{}]
	// commitsToLose is how many more connections are closed in place of the reply to a commit.
	commitsToLose atomic.Int64
	cut           chan struct{}
}

func addTap(proxy *toxiproxy.Proxy, stream string) (*tap, error) {
	added, err := proxy.Toxics.AddToxicJson(strings.NewReader(fmt.Sprintf(`{"type": "tap", "stream": %q}`, stream)))
	if err != nil {
		return nil, err
	}
	t := added.Toxic.(*tap)
	t.cut = make(chan struct{})
	return t, nil
}

func (t *tap) stall() (resume func()) {
	resumed := make(chan struct{})
	t.stalled.Store(&resumed)
	return sync.OnceFunc(func() {
		t.stalled.Store(nil)
		close(resumed)
	})
}

// Pipe carries one direction of one connection.
func (t *tap) Pipe(stub *toxics.ToxicStub) {
	defer func() {
		stub.Close()
		for range stub.Input { // lets the reader end
		}
	}()
	for {
		chunk := <-stub.Input
		if resumed := t.stalled.Load(); resumed != nil {
			select {
			case <-*resumed:
			case <-t.cut:
				return
			}
		}
		if chunk == nil || t.commitsToLose.Load() > 0 && bytes.Contains(chunk.Data, commitReply) && t.commitsToLose.Add(-1) >= 0 {
			return
		}
		if delay := t.delay.Load(); delay > 0 {
			time.Sleep(time.Duration(delay) - time.Since(chunk.Timestamp))
		}
		select {
		case stub.Output <- chunk:
		case <-t.cut:
			return
		}
	}
}
