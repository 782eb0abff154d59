package socket

import (
	"bufio"
	"bytes"
	"context"
	"net"
	"net/http"
	"runtime"

	"github.com/coder/websocket"
)

// A framer has the WebSocket library frame messages into memory. A server's frame is the same for any
// client, so connections share a few framers, which stay in the processor's cache. Each one's own library
// state has left it by the next tick, and fetching that back would be a tenth of a room's cost.
type framer struct {
	ws   *websocket.Conn
	sink sink
}

func newFramer() any {
	f := &framer{}
	upgrade := &http.Request{Method: http.MethodGet, ProtoMajor: 1, ProtoMinor: 1, Header: http.Header{
		"Connection": {"Upgrade"}, "Upgrade": {"websocket"},
		"Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
	}}
	var err error
	if f.ws, err = websocket.Accept(&f.sink, upgrade, nil); err != nil {
		panic(err) // The request is a constant.
	}
	runtime.SetFinalizer(f.ws, nil) // It has no socket to close.
	return f
}

// frame is valid until the framer is put back.
func (f *framer) frame(message []byte) []byte {
	f.sink.written.Reset()
	_ = f.ws.Write(context.Background(), websocket.MessageBinary, message) // Memory takes it all.
	return f.sink.written.Bytes()
}

// A sink is what the library needs of a response and its connection, in order to write.
type sink struct {
	net.Conn
	written bytes.Buffer
}

func (s *sink) Write(p []byte) (int, error) { return s.written.Write(p) }
func (*sink) Header() http.Header           { return http.Header{} }
func (*sink) WriteHeader(int)               {}
func (*sink) Close() error                  { return nil }

func (s *sink) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return s, bufio.NewReadWriter(bufio.NewReaderSize(s, 0), bufio.NewWriterSize(s, bufferBytes)), nil
}
