package tcp

import (
	"net"
	"os"
	"slices"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// gatherFor is the longest that a message waits while others keep coming. After a quiet spell, the
	// first is read at once.
	gatherFor = 2 * time.Millisecond
	// maxEvents bounds one batch. A full one is followed by the next without a wait.
	maxEvents = 256
)

// A Poller keeps sockets out of Go's poller, where each arriving input would wake the runtime and cost a
// second read that finds nothing. It asks an epoll of its own which readers to wake, once every
// gatherFor. The zero value is ready to use.
type Poller struct {
	mu sync.Mutex
	// conns is by descriptor.
	conns []*polled
	// sockets is that epoll. The doorbell is a second one, which Go's poller does watch. It holds only the
	// first, and is armed only while the Poller is idle.
	sockets  int
	doorbell *os.File
	running  sync.WaitGroup
	closed   bool
}

// Adopt takes a connection over. What it cannot poll, it leaves to Go.
func (p *Poller) Adopt(conn net.Conn) Conn {
	if socket, ok := conn.(*net.TCPConn); ok {
		if c, err := p.poll(socket); err == nil {
			return c
		}
	}
	return newPortable(conn)
}

func (p *Poller) poll(socket *net.TCPConn) (*polled, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, net.ErrClosed
	}
	if p.doorbell == nil {
		if err := p.start(); err != nil {
			return nil, err
		}
	}
	fd, err := duplicate(socket)
	if err != nil {
		return nil, err
	}
	interest := unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLOUT | unix.EPOLLRDHUP | unix.EPOLLET, Fd: int32(fd)}
	if err := unix.EpollCtl(p.sockets, unix.EPOLL_CTL_ADD, fd, &interest); err != nil {
		_ = unix.Close(fd)
		return nil, err
	}
	c := newPolled(p, fd, socket)
	p.conns = append(p.conns, make([]*polled, max(fd+1-len(p.conns), 0))...)
	p.conns[fd] = c
	_ = socket.Close() // That takes it out of Go's poller. The duplicate keeps it open.
	return c, nil
}

func duplicate(socket *net.TCPConn) (fd int, err error) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0, err
	}
	if failed := raw.Control(func(original uintptr) { fd, err = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0) }); failed != nil {
		return 0, failed
	}
	return fd, err
}

func (p *Poller) start() error {
	sockets, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	bell, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err == nil {
		if err = unix.EpollCtl(bell, unix.EPOLL_CTL_ADD, sockets, &unix.EpollEvent{Events: unix.EPOLLONESHOT}); err != nil {
			_ = unix.Close(bell)
		}
	}
	if err != nil {
		_ = unix.Close(sockets)
		return err
	}
	_ = unix.SetNonblock(bell, true) // It cannot fail on an open descriptor, and has Go poll the file.
	p.sockets, p.doorbell = sockets, os.NewFile(uintptr(bell), "doorbell")
	p.running.Go(p.run)
	return nil
}

func (p *Poller) run() {
	defer unix.Close(p.sockets)
	doorbell, _ := p.doorbell.SyscallConn() // Only a nil file fails.
	events := make([]unix.EpollEvent, maxEvents)
	arm := func(bell uintptr) {
		events[0] = unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLONESHOT}
		_, _, _ = unix.RawSyscall6(unix.SYS_EPOLL_CTL, bell, unix.EPOLL_CTL_MOD, uintptr(p.sockets), uintptr(unsafe.Pointer(&events[0])), 0, 0)
	}
	rang := func(bell uintptr) bool { return len(ready(int(bell), events)) > 0 }
	for {
		batch := ready(p.sockets, events)
		p.wake(batch)
		switch len(batch) {
		case maxEvents:
		case 0:
			if doorbell.Control(arm) != nil || doorbell.Read(rang) != nil {
				return
			}
		default:
			time.Sleep(gatherFor)
		}
	}
}

// ready is an epoll's events, with no wait. Like every system call here that cannot block, it is raw:
// telling the scheduler would wake the runtime's monitor thread, which costs more than the call.
func ready(epoll int, events []unix.EpollEvent) []unix.EpollEvent {
	n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(epoll), uintptr(unsafe.Pointer(&events[0])), uintptr(len(events)), 0, 0, 0)
	if errno != 0 {
		return nil
	}
	return events[:n]
}

// wake may hand a connection an event of the one that had its descriptor before. That costs one read.
func (p *Poller) wake(events []unix.EpollEvent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, event := range events {
		if c := p.conns[event.Fd]; c != nil {
			c.notify(event.Events)
		}
	}
}

func (p *Poller) forget(fd int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.conns[fd] = nil
}

// Close is called once every connection is closed. It ends any that is not, which would wait for ever.
// One that is adopted later is left to Go.
func (p *Poller) Close() {
	p.mu.Lock()
	doorbell, conns := p.doorbell, slices.Clone(p.conns)
	p.closed = true
	p.mu.Unlock()
	for _, c := range conns {
		if c != nil {
			_ = c.Close() // Its owner may be closing it too.
		}
	}
	if doorbell != nil {
		_ = doorbell.Close()
		p.running.Wait()
	}
}
