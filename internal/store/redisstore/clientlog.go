package redisstore

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
	"go.uber.org/zap"
)

// go-redis has one logger for the process, which writes to standard error and cannot safely be
// replaced while a client runs. It is replaced once, by one that follows the newest open store.
var (
	clientLog        forwardedLog
	installClientLog = sync.OnceFunc(func() { redis.SetLogger(&clientLog) })
)

type forwardedLog struct {
	to atomic.Pointer[zap.SugaredLogger]
}

// Printf logs for debugging only: each failure also reaches the caller that met it.
func (l *forwardedLog) Printf(_ context.Context, format string, args ...any) {
	if log := l.to.Load(); log != nil {
		log.Debugf(format, args...)
	}
}

func captureClientLog(log *zap.Logger) (release func()) {
	installClientLog()
	to := log.Sugar()
	clientLog.to.Store(to)
	return func() { clientLog.to.CompareAndSwap(to, nil) }
}
