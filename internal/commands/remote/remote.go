// Package remote is how a command reaches a running server: its address, its key, and errors in words.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"connectrpc.com/connect"

	"github.com/matchd/matchd/internal/auth"
)

const callTimeout = 15 * time.Second

// ErrUnreachable wraps the error of a call that got no answer.
var ErrUnreachable = errors.New("cannot reach the server")

// ErrUnavailable wraps a refusal that will pass, as when the server's store is down.
var ErrUnavailable = errors.New("the server cannot do that now")

// Flags are those of every command that calls a server.
type Flags struct {
	Server   string `default:"http://127.0.0.1:8080" placeholder:"URL" help:"The server (default ${default})."`
	AdminKey string `placeholder:"KEY" help:"The admin key. Without it, a server on this machine gets the one in the data folder."`
	Data     string `default:"matchd-data" placeholder:"DIR" help:"The server's data folder (default ${default})."`
}

// Dial makes a service's client, whose calls carry the token or, without one, the admin key. Needs is
// the error of a call that is refused for having neither.
func Dial[C any](f Flags, token string, needs error, newClient func(connect.HTTPClient, string, ...connect.ClientOption) C) (client C, err error) {
	server, err := url.Parse(f.Server)
	if err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https" {
		return client, fmt.Errorf("--server must look like http://127.0.0.1:8080, not %q", f.Server)
	}
	bearer := strings.TrimSpace(cmp.Or(token, f.AdminKey))
	if bearer == "" && auth.IsLoopback(server.Hostname()) { // The key of this machine's server is no other's business.
		key, err := os.ReadFile(filepath.Join(f.Data, auth.AdminKeyFile))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return client, err
		}
		bearer = strings.TrimSpace(string(key))
	}
	sign := func(next connect.UnaryFunc) connect.UnaryFunc {
		return func(ctx context.Context, request connect.AnyRequest) (connect.AnyResponse, error) {
			if bearer != "" {
				request.Header().Set("Authorization", "Bearer "+bearer)
			}
			response, err := next(ctx, request)
			switch failure, ok := errors.AsType[*connect.Error](err); {
			case !ok:
				return response, err
			case !connect.IsWireError(err):
				return nil, fmt.Errorf("%w at %s: %s", ErrUnreachable, f.Server, failure.Message())
			case failure.Code() == connect.CodeUnavailable:
				return nil, fmt.Errorf("%w: %s", ErrUnavailable, failure.Message())
			case bearer == "" && (failure.Code() == connect.CodeUnauthenticated || failure.Code() == connect.CodePermissionDenied):
				return nil, needs
			default:
				return nil, errors.New(failure.Message())
			}
		}
	}
	return newClient(&http.Client{Timeout: callTimeout}, strings.TrimRight(f.Server, "/"),
		connect.WithInterceptors(connect.UnaryInterceptorFunc(sign))), nil
}
