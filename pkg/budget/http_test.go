package budget

import (
	"bufio"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestSlowHTTPBodiesLeaveRoomForSmallRequestsAndForGRPC(t *testing.T) {
	const fitting = 7
	b := New(slog.New(slog.DiscardHandler))
	reading := make(chan struct{}, fitting+2)
	server := httptest.NewUnstartedServer(b.Handler(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		reading <- struct{}{}
		_, _ = io.Copy(io.Discard, r.Body)
	})))
	server.Listener = b.Listen(server.Listener)
	server.Start()
	t.Cleanup(server.Close)
	// post states a length, and sends no body.
	post := func(length int) net.Conn {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		_, _ = fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: shop\r\nContent-Length: %d\r\n\r\n", length)
		return conn
	}
	want := func(conn net.Conn, status string) {
		t.Helper()
		got, _ := bufio.NewReader(conn).ReadString('\r')
		if got != status {
			t.Errorf("got %q, want %q", got, status)
		}
	}
	for range fitting {
		post(MaxRequestBytes)
		<-reading
	}

	want(post(0), "HTTP/1.1 200 OK\r")
	want(post(MaxRequestBytes), "HTTP/1.1 503 Service Unavailable\r")
	call := Call{budget: b, from: new(connection)}
	err := call.expect(MaxRequestBytes)
	if err != nil {
		t.Errorf("the largest gRPC request was refused: %v", err)
	}
}

func TestAConnectionBeyondTheLimitIsClosed(t *testing.T) {
	b := New(slog.New(slog.DiscardHandler))
	b.connections = newPool(1)
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Listener = b.Listen(server.Listener)
	server.Start()
	t.Cleanup(server.Close)
	answered := func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		_, _ = io.WriteString(conn, "GET / HTTP/1.1\r\nHost: shop\r\n\r\n")
		_, err = conn.Read(make([]byte, 1))
		return err == nil
	}

	first, second := answered(), answered()

	if !first || second {
		t.Errorf("the first was answered: %v; the second: %v", first, second)
	}
}
