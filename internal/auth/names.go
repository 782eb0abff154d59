package auth

import (
	"fmt"
	"hash/crc32"

	"github.com/matchd/matchd/lobby/displayname"
)

// newIdentity replaces a name with nothing to see by a title and a number that follows from the id.
func newIdentity(id, name, title string) Identity {
	if displayname.Blank(name) {
		name = fmt.Sprintf("%s %04d", title, crc32.ChecksumIEEE([]byte(id))%10000)
	}
	return Identity{ID: id, Name: name}
}
