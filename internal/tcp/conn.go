// Package tcp is how a client's bytes reach and leave the server. On Linux a Poller reads busy sockets
// in batches; anywhere else, and for what is not a socket, Go's own poller does. It knows no protocol.
package tcp

import (
	"context"
	"net"
)

// A Conn takes one reader and one writer at a time.
type Conn interface {
	net.Conn
	// WriteNow writes what the kernel takes without waiting, which may be nothing. A failure counts as
	// nothing: Write then meets the error.
	WriteNow(p []byte) int
}

// Dial is for an http.Transport whose connections the Poller should have.
func (p *Poller) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return p.Adopt(conn), nil
}

type portable struct {
	net.Conn
	writeNow func(p []byte) int
}

func newPortable(conn net.Conn) Conn { return portable{conn, directWriter(conn)} }

func (c portable) WriteNow(p []byte) int { return c.writeNow(p) }

func writeNothing([]byte) int { return 0 }
