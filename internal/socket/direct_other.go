//go:build !unix

package socket

import "net"

func directWriter(net.Conn) func(p []byte) int { return writeNothing }
