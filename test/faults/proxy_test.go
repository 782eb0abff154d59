//go:build unix

package faults

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheProxyHidesPrivatePathsAndServesWhileNoNodeIsReady(t *testing.T) {
	s := newSite(t, 2, 1)
	status := func(url string) int {
		status, err := s.status(s.ctx, url)
		require.NoError(t, err)
		return status
	}
	for _, path := range []string{"/metrics", "/%6detrics", "//metrics", "/x/../metrics", "/node/rooms/any", "/%6eode/rooms/any"} {
		assert.Contains(t, []int{http.StatusOK, http.StatusUnauthorized}, status("http://"+s.nodes[0].addr+path), path)
		assert.Equal(t, http.StatusNotFound, status(s.url+path), path)
	}

	s.redis.Kill()
	s.nodes[0].stop(syscall.SIGKILL)
	require.NoError(t, s.await(func(context.Context) error {
		if log := s.proxy.log(); !strings.Contains(log, "backend ready has no server available") {
			return fmt.Errorf("the proxy still finds a node ready:\n%s", log)
		}
		return nil
	}))
	for range 4 {
		assert.Equal(t, http.StatusOK, status(s.url+"/healthz"))
	}
}
