package devstack

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
)

// Linux hands out ports from 32768 and macOS from 49152, to any connection and to any listener on
// port 0. One of those could be taken while its server starts or is down; one from below cannot.
const (
	firstPort    = 20000
	lastPort     = 32767
	portAttempts = 100
)

// Port is a loopback TCP port, set aside for a server that binds it later or more than once.
type Port struct {
	// marker is the UDP port of the same number. It keeps other callers of ReservePort away, in
	// any process, and leaves the TCP port free.
	marker net.PacketConn
}

// ReservePort sets a free port aside until Release.
func ReservePort(ctx context.Context) (port Port, err error) {
	for range portAttempts {
		if port, err = reserve(ctx, firstPort+rand.IntN(lastPort-firstPort+1)); err == nil {
			return port, nil
		}
	}
	return Port{}, fmt.Errorf("find a free port from %d to %d: %w", firstPort, lastPort, err)
}

func reserve(ctx context.Context, number int) (Port, error) {
	address := loopback(strconv.Itoa(number))
	marker, err := new(net.ListenConfig).ListenPacket(ctx, "udp", address)
	if err != nil {
		return Port{}, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err == nil {
		err = listener.Close()
	}
	if err != nil {
		return Port{}, errors.Join(err, marker.Close())
	}
	return Port{marker}, nil
}

// Number is the port alone.
func (p Port) Number() string { return strconv.Itoa(p.marker.LocalAddr().(*net.UDPAddr).Port) }

// Address is the host and port.
func (p Port) Address() string { return loopback(p.Number()) }

// Release lets others reserve the port.
func (p Port) Release() { _ = p.marker.Close() } // nothing was written to it

func loopback(port string) string { return net.JoinHostPort("127.0.0.1", port) }
