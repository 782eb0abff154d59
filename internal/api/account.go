package api

import (
	"context"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

var errNoAccounts = pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAVAILABLE, "this server keeps no accounts")

func (h *handlers) CreateRecoveryCode(context.Context, *pb.CreateRecoveryCodeRequest) (*pb.CreateRecoveryCodeResponse, error) {
	return nil, errNoAccounts
}

func (h *handlers) Recover(context.Context, *pb.RecoverRequest) (*pb.RecoverResponse, error) {
	return nil, errNoAccounts
}

func (h *handlers) DeleteAccount(context.Context, *pb.DeleteAccountRequest) (*pb.DeleteAccountResponse, error) {
	return nil, errNoAccounts
}
