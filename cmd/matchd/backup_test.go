package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/internal/store/storetest"
)

func assertOneLine(t *testing.T, cause string, args ...string) {
	t.Helper()
	stdout, stderr, status := matchd(t, args...)
	assert.NotZero(t, status, args)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, cause)
	assert.Equal(t, 1, strings.Count(stderr, "\n"), stderr)
}

func TestBackupAndRestoreRefuseWhatWouldLoseData(t *testing.T) {
	data, dir, redis := t.TempDir(), t.TempDir(), storetest.RedisURL(t)
	file, absent := filepath.Join(dir, "file"), filepath.Join(dir, "absent")
	running := serve(t, "--data", data)
	assertOneLine(t, "is locked: another matchd is using it", "backup", file, "--data", data)
	require.NoError(t, running.terminate())
	assertOneLine(t, "holds no store", "backup", file, "--data", absent)
	assertOneLine(t, "is not a matchd backup", "backup", filepath.Join(data, "matchd.db"), "--data", data)

	var summary struct{ Kinds map[string]int }
	matchdJSON(t, &summary, "backup", file, "--data", data)
	assert.Positive(t, summary.Kinds["secret"])
	assertOneLine(t, "the store is empty", "backup", file, "--redis", redis)
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, left, 1, "a failed backup leaves the last one, and nothing else")
	info, err := left[0].Info()
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	assertOneLine(t, "add --replace", "restore", file, "--data", data)
	matchdJSON(t, &summary, "restore", file, "--data", data, "--replace")
	running = serve(t, "--redis", redis)
	assertOneLine(t, "stop every server first", "restore", file, "--redis", redis, "--replace")
	running.kill()

	require.NoError(t, os.Truncate(file, info.Size()-1))
	assertOneLine(t, "cut off or damaged", "restore", file, "--data", absent)
	assert.NoDirExists(t, absent)

	mark := store.Write{Key: store.Key{Kind: "restore", ID: "unfinished"}, Value: []byte{1}}
	require.NoError(t, storetest.Redis(t, redis).Write(t.Context(), mark)[0].Err)
	assertOneLine(t, "has not finished", "serve", "--redis", redis, "--listen", "127.0.0.1:0", "--log-level", "error")
}

func TestABackupOfARunningRedisGoesThroughAPipe(t *testing.T) {
	redis, data := storetest.RedisURL(t), t.TempDir()
	adminKey, err := os.ReadFile(serve(t, "--redis", redis, "--data", t.TempDir()).AdminKeyFile)
	require.NoError(t, err)
	piped, stderr, status := matchd(t, "backup", "-", "--redis", redis)
	require.Zero(t, status, stderr)

	restore := command(t, "restore", "-", "--data", data)
	restore.Stdin = strings.NewReader(piped)
	_, stderr, status = finish(t, restore)
	require.Zero(t, status, stderr)
	status, _ = fetch(t, serve(t, "--data", data).URL+"/metrics", strings.TrimSpace(string(adminKey)))
	assert.Equal(t, http.StatusOK, status)
}
