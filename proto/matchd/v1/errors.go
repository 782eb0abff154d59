// Package matchdv1 is the matchd.v1 schema: the socket's envelopes, the services' requests and
// replies, and the shipped games' payloads. All but this file is generated.
package matchdv1

import "fmt"

// Errorf makes a refusal. An *Error is a Go error too, in the server and in the client: find it with
// [errors.As] and branch on its code.
func Errorf(code ErrorCode, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (x *Error) Error() string { return x.GetMessage() }
