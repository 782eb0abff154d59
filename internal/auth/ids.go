package auth

import (
	"net"
	"strings"
	"unicode"

	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
)

// PlayerID reads an id that a person typed. One with no prefix is a studio's own id for its player.
// Empty stays empty.
func PlayerID(typed string) (string, error) {
	switch id := strings.TrimSpace(typed); {
	case len(id) > len(studioPrefix)+maxSubjectBytes, strings.ContainsFunc(id, unicode.IsControl), strings.HasPrefix(id, BotPrefix):
		return "", matchdv1.Errorf(matchdv1.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, "%.40q is not a player's id", id)
	case id == "", strings.HasPrefix(id, guestPrefix), strings.HasPrefix(id, studioPrefix):
		return id, nil
	default:
		return studioPrefix + id, nil
	}
}

// IsLoopback reports that a URL's host leads to the machine on which it is used.
func IsLoopback(host string) bool {
	ip := net.ParseIP(host)
	return ip.IsLoopback() || ip.IsUnspecified() || strings.EqualFold(host, "localhost")
}
