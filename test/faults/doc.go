// Package faults holds only tests. They run real nodes on a real Redis behind deploy/'s proxy, play
// through the Go SDK, and break things. They listen on loopback alone, and signal only the processes
// that they started. See docs/failure-testing.md.
package faults
