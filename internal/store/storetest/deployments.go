package storetest

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

const (
	clusterSlots = 16384
	// pollPeriod is how often a deployment that is forming is asked whether it has.
	pollPeriod = 20 * time.Millisecond
)

// Operator is a connection beside the store's, for changing the server under it.
func (r *RedisServer) Operator(password string) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: r.Addr, Password: password, Protocol: 2})
	r.t.Cleanup(func() { client.Close() })
	return client
}

// A Cluster is a Redis Cluster of masters that share the slots evenly.
type Cluster struct {
	URL       string
	Masters   []*RedisServer
	Operators []*redis.Client
}

// StartCluster starts a Cluster that has a password. Redis makes each new master wait two seconds.
func StartCluster(t testing.TB, masters int) *Cluster {
	t.Helper()
	const password = "cluster-password"
	ctx, c := t.Context(), &Cluster{}
	var addrs []string
	for i := range masters {
		_, busPort, _ := net.SplitHostPort(freeAddr(t))
		master := StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", busPort, "--requirepass", password)
		operator := master.Operator(password)
		require.NoError(t, operator.Do(ctx, "cluster", "set-config-epoch", i+1).Err())
		require.NoError(t, operator.Do(ctx, "cluster", "addslotsrange", i*clusterSlots/masters, (i+1)*clusterSlots/masters-1).Err())
		host, port, _ := net.SplitHostPort(master.Addr)
		for _, earlier := range c.Operators {
			require.NoError(t, earlier.Do(ctx, "cluster", "meet", host, port, busPort).Err())
		}
		c.Masters, c.Operators, addrs = append(c.Masters, master), append(c.Operators, operator), append(addrs, master.Addr)
	}
	for _, operator := range c.Operators {
		require.Eventually(t, func() bool {
			return strings.Contains(operator.ClusterInfo(ctx).Val(), "cluster_state:ok")
		}, startTimeout, pollPeriod)
	}
	c.URL = "redis+cluster://:" + password + "@" + strings.Join(addrs, ",")
	return c
}

// A SharedCluster is three masters that serve a package's tests in turn, to spare each the wait.
// The zero value is ready, and TestMain must call Stop.
type SharedCluster struct {
	cluster  *Cluster
	cleanups []func()
}

// URL empties the Cluster, which its first call starts.
func (s *SharedCluster) URL(t testing.TB) string {
	t.Helper()
	if s.cluster == nil {
		s.cluster = StartCluster(outlasting{t, s}, 3)
	}
	for _, operator := range s.cluster.Operators {
		require.NoError(t, operator.FlushAll(t.Context()).Err())
	}
	return s.cluster.URL
}

// Stop ends the Cluster, if it was started.
func (s *SharedCluster) Stop() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}

// outlasting is a test whose cleanups wait for a SharedCluster's Stop.
type outlasting struct {
	testing.TB
	shared *SharedCluster
}

func (o outlasting) Cleanup(cleanup func()) { o.shared.cleanups = append(o.shared.cleanups, cleanup) }

func (o outlasting) TempDir() string {
	dir, err := os.MkdirTemp("", "cluster")
	require.NoError(o, err)
	o.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// A Failover is a master, its replica, and a Sentinel that promotes the replica if the master dies.
type Failover struct {
	URL                       string
	Master, Replica, Sentinel *RedisServer
}

// StartFailover starts one whose Sentinel and data have different passwords.
func StartFailover(t testing.TB) *Failover {
	t.Helper()
	const password, sentinelPassword = "data-password", "sentinel-password"
	args := []string{"--requirepass", password, "--masterauth", password, "--repl-diskless-sync", "no"}
	f := &Failover{Master: StartRedis(t, args...)}
	host, port, _ := net.SplitHostPort(f.Master.Addr)
	f.Replica = StartRedis(t, append(args, "--replicaof", host, port)...)
	replica := f.Replica.Operator(password)
	require.Eventually(t, func() bool {
		return strings.Contains(replica.Info(t.Context(), "replication").Val(), "master_link_status:up")
	}, startTimeout, pollPeriod)

	config := filepath.Join(t.TempDir(), "sentinel.conf")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, `requirepass %s
sentinel monitor main %s %s 1
sentinel auth-pass main %s
sentinel down-after-milliseconds main 700
sentinel failover-timeout main 3000
`, sentinelPassword, host, port, password), 0o600))
	f.Sentinel = launch(t, "+monitor master", config, "--sentinel")
	sentinel := f.Sentinel.Operator(sentinelPassword)
	require.Eventually(t, func() bool {
		return strings.Contains(fmt.Sprint(sentinel.Do(t.Context(), "sentinel", "replicas", "main").Val()), "master-link-status ok")
	}, startTimeout, pollPeriod)
	f.URL = fmt.Sprintf("redis+sentinel://:%s@%s?master=main&sentinel_password=%s", password, f.Sentinel.Addr, sentinelPassword)
	return f
}
