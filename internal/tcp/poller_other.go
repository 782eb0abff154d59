//go:build !linux

package tcp

import "net"

// A Poller has nothing to do on this system.
type Poller struct{}

// Adopt takes a connection over.
func (*Poller) Adopt(conn net.Conn) Conn { return newPortable(conn) }

// Close is called once every connection is closed.
func (*Poller) Close() {}
