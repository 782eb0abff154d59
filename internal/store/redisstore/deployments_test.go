package redisstore_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/internal/store/redisstore"
	"github.com/matchd/matchd/internal/store/storetest"
)

// selfSigned writes a certificate for loopback that is its own authority.
func selfSigned(t *testing.T) (certFile, keyFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: []string{"redis.test"},
	}
	template.Subject.CommonName = "redis.test"
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		require.NoError(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	return write("CERTIFICATE", cert), write("PRIVATE KEY", private)
}

func assertRefused(t *testing.T, url, cause string) {
	t.Helper()
	_, err := redisstore.Open(t.Context(), url, zap.NewNop())
	require.ErrorContains(t, err, cause, url)
	assert.NotContains(t, err.Error(), "\n")
}

func TestTLSWithAClientCertificateAndAUsersPassword(t *testing.T) {
	cert, key := selfSigned(t)
	server := storetest.StartRedis(t, "--port", "0", "--tls-cert-file", cert, "--tls-key-file", key, "--tls-ca-cert-file", cert,
		"--user", "default", "off", "--user", "matchd", "on", ">p@ss,/#", "~matchd:*", "&matchd:*", "+@all")
	base := "rediss://matchd:p%40ss,%2F%23@" + server.Addr + "/2"
	url := base + "?tls_ca=" + cert + "&tls_cert=" + cert + "&tls_key=" + key

	for _, url := range []string{url, url + "&tls_server_name=redis.test"} {
		s := storetest.Redis(t, url)
		require.NoError(t, s.Ping(t.Context()))
		heard := subscribe(t, s)
		require.NoError(t, s.Publish(t.Context(), "topic", nil))
		require.Eventually(t, func() bool { return len(heard) > 0 }, patience, poll)
	}
	assert.NoError(t, storetest.Redis(t, url).Write(t.Context(), thing)[0].Err)

	assertRefused(t, base, "unknown authority")
	assertRefused(t, base+"?tls_ca="+key, "holds no PEM certificate")
	assertRefused(t, base+"?tls_ca="+cert, "cannot use Redis")
	assertRefused(t, url+"&tls_server_name=other.test", "not other.test")
	assertRefused(t, strings.Replace(url, "p%40ss", "wrong", 1), "WRONGPASS")
	assertRefused(t, "redis://"+server.Addr, "cannot use Redis")
}

func TestRecordsAndSubscriptionsFollowASentinelsFailover(t *testing.T) {
	t.Parallel()
	f, dead := storetest.StartFailover(t), storetest.StartRedis(t)
	dead.Kill()
	assertRefused(t, "redis://:sentinel-password@"+f.Sentinel.Addr, "begin the URL with redis+sentinel://")
	assertRefused(t, strings.Replace(f.URL, "=main", "=other", 1), "no Sentinel knows a master of that name")
	assertRefused(t, strings.Replace(f.URL, "=sentinel-password", "=wrong", 1), "WRONGPASS")

	s := storetest.Redis(t, strings.Replace(f.URL, "@", "@"+dead.Addr+",", 1))
	heard := subscribe(t, s)
	next := thing
	next.If = s.Write(t.Context(), thing)[0].Version
	replica := f.Replica.Operator("data-password")
	require.Eventually(t, func() bool { return replica.DBSize(t.Context()).Val() == 1 }, patience, poll)

	f.Master.Kill()
	require.Eventually(t, func() bool { return s.Publish(t.Context(), "topic", nil) == nil && len(heard) > 0 }, 3*patience, 5*poll)
	// Each of the client's pools rests for up to a second after many failed dials, so they come back apart.
	require.Eventually(t, func() bool { return s.Ping(t.Context()) == nil }, patience, poll)
	assert.NoError(t, s.Write(t.Context(), next)[0].Err)
}

func TestAClusterFollowsAMovingSlotAndNeedsEveryMaster(t *testing.T) {
	t.Parallel()
	ctx, c := t.Context(), storetest.StartCluster(t, 2)
	assertRefused(t, "redis://:cluster-password@"+c.Masters[0].Addr, "begin the URL with redis+cluster://")
	s := storetest.Redis(t, c.URL)
	require.NoError(t, s.Ping(ctx))

	slot := c.Operators[0].ClusterKeySlot(ctx, "matchd:record:thing:a").Val()
	from, to := c.Operators[slot/8192], c.Operators[1-slot/8192]
	fromID, toID := from.Do(ctx, "cluster", "myid").Val(), to.Do(ctx, "cluster", "myid").Val()
	require.NoError(t, to.Do(ctx, "cluster", "setslot", slot, "importing", fromID).Err())
	require.NoError(t, from.Do(ctx, "cluster", "setslot", slot, "migrating", toID).Err())
	during := s.Write(ctx, thing)[0]
	require.NoError(t, during.Err)
	require.NoError(t, to.Do(ctx, "cluster", "setslot", slot, "node", toID).Err())
	require.NoError(t, from.Do(ctx, "cluster", "setslot", slot, "node", toID).Err())
	require.NoError(t, s.Write(ctx, store.Write{Key: thing.Key, If: during.Version, Value: thing.Value})[0].Err)
	assert.EqualValues(t, 1, to.DBSize(ctx).Val())

	for _, operator := range c.Operators {
		require.NoError(t, operator.ConfigSet(ctx, "maxmemory", "1").Err())
		assert.ErrorContains(t, s.Ping(ctx), "it is full")
		require.NoError(t, operator.ConfigSet(ctx, "maxmemory", "0").Err())
	}
	require.NoError(t, s.Ping(ctx))
	c.Masters[1].Kill()
	assert.ErrorIs(t, s.Ping(ctx), store.ErrUnavailable)
}
