//go:build unix

package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// A process is a program that can be started again, with one log for all its runs.
type process struct {
	addr, logFile string
	command, env  []string

	cmd    *exec.Cmd
	exited chan struct{}
}

// start runs the program until it is stopped or ctx ends.
func (p *process) start(ctx context.Context) error {
	log, err := os.OpenFile(p.logFile, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd, exited := exec.CommandContext(ctx, p.command[0], p.command[1:]...), make(chan struct{})
	// It inherits no variable, so a developer's own MATCHD_* cannot point it at anything.
	cmd.Env, cmd.Stdout, cmd.Stderr = append([]string{}, p.env...), log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd, p.exited = cmd, exited
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	return nil
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// signal does nothing to a process that has exited, even if its id is in use again.
func (p *process) signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

func (p *process) stop(signal syscall.Signal) {
	p.signal(signal)
	<-p.exited
}

func (p *process) log() string {
	text, _ := os.ReadFile(p.logFile) // It is missing only if the program never started.
	return string(text)
}

// freeAddrs picks ports below those that the system hands out, so that nothing else is given the port
// of a node that is down, and with it the proxy's traffic.
func freeAddrs(count int) (addrs []string) {
	const first, ports = 20_000, 10_000
	for range ports {
		addr := fmt.Sprint("127.0.0.1:", first+rand.N(ports))
		if listener, err := net.Listen("tcp", addr); err == nil && listener.Close() == nil && !slices.Contains(addrs, addr) {
			if addrs = append(addrs, addr); len(addrs) == count {
				break
			}
		}
	}
	return addrs
}

func lastLines(text string, count int) string {
	lines := strings.SplitAfter(text, "\n")
	return strings.Join(lines[max(len(lines)-count, 0):], "")
}
