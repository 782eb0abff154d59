package client

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"connectrpc.com/connect"

	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/proto/matchd/v1/matchdv1connect"
)

// NewAdmin returns the admin calls for a studio's backend, with no player and no socket. A nil
// httpClient is http.DefaultClient.
func NewAdmin(serverURL, adminKey string, httpClient *http.Client) matchdv1connect.AdminServiceClient {
	sign := func(next connect.UnaryFunc) connect.UnaryFunc {
		return func(ctx context.Context, request connect.AnyRequest) (connect.AnyResponse, error) {
			return callAs(ctx, adminKey, next, request)
		}
	}
	return matchdv1connect.NewAdminServiceClient(cmp.Or(httpClient, http.DefaultClient), serverURL,
		connect.WithInterceptors(connect.UnaryInterceptorFunc(sign)))
}

// callAs makes a call with a bearer token, if there is one, and unwraps the server's refusal.
func callAs(ctx context.Context, token string, next connect.UnaryFunc, request connect.AnyRequest) (connect.AnyResponse, error) {
	if token != "" {
		request.Header().Set("Authorization", "Bearer "+token)
	}
	response, err := next(ctx, request)
	if failure, ok := errors.AsType[*connect.Error](err); ok {
		for _, detail := range failure.Details() {
			value, _ := detail.Value() // Nil for a detail of an unknown type.
			if refusal, ok := value.(*pb.Error); ok {
				return nil, refusal
			}
		}
	}
	return response, err
}

// signIn gets a token, unless the options gave one.
func (c *Client) signIn(ctx context.Context) (err error) {
	var answer interface{ GetToken() string }
	switch {
	case c.options.Token != "":
		return nil
	case c.options.RecoveryCode != "":
		answer, err = c.Auth.Recover(ctx, &pb.RecoverRequest{Code: c.options.RecoveryCode})
	default:
		answer, err = c.Auth.SignInGuest(ctx, &pb.SignInGuestRequest{Name: c.options.Name})
	}
	c.keepToken(answer.GetToken())
	return err
}

func (c *Client) keepToken(token string) {
	if token != "" {
		c.token.Store(&token)
	}
}
