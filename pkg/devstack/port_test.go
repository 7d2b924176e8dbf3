package devstack

import (
	"net"
	"strconv"
	"testing"
)

func TestAReservedPortIsItsOwnersAlone(t *testing.T) {
	port, err := ReservePort(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer port.Release()
	number, _ := strconv.Atoi(port.Number())
	if number >= 32768 {
		t.Errorf("port %d is one that the system hands out by itself", number)
	}
	if _, err := reserve(t.Context(), number); err == nil {
		t.Errorf("port %d was reserved twice", number)
	}

	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", port.Address())
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	port.Release()
	if _, err := reserve(t.Context(), number); err == nil {
		t.Errorf("port %d was reserved while a server listens on it", number)
	}
}
