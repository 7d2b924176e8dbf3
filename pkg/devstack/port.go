package devstack

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"syscall"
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
	marker, err := new(net.ListenConfig).ListenPacket(ctx, "udp", loopback(strconv.Itoa(number)))
	if err != nil {
		return Port{}, err
	}
	if err := bindable(number); err != nil {
		return Port{}, errors.Join(err, marker.Close())
	}
	return Port{marker}, nil
}

// bindable tries a TCP port without listening on it. A process that is started meanwhile holds a
// copy of the socket for a moment, and one that listened would keep the port from its server.
func bindable(number int) error {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	syscall.CloseOnExec(socket)
	return errors.Join(
		syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1),
		syscall.Bind(socket, &syscall.SockaddrInet4{Port: number, Addr: [4]byte{127, 0, 0, 1}}),
		syscall.Close(socket))
}

// Number is the port alone.
func (p Port) Number() string { return strconv.Itoa(p.marker.LocalAddr().(*net.UDPAddr).Port) }

// Address is the host and port.
func (p Port) Address() string { return loopback(p.Number()) }

// Release lets others reserve the port.
func (p Port) Release() { _ = p.marker.Close() } // nothing was written to it

func loopback(port string) string { return net.JoinHostPort("127.0.0.1", port) }
