package auth

import (
	"fmt"
	"hash/crc32"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
)

// maxNameChars fits a name over a health bar. It counts code points after composition (NFC), so a
// Hangul syllable or an accented letter is one however it was typed.
const maxNameChars = 32

// forbiddenInName is true of what could break a line or reorder the text around a name. Joiners and
// direction marks are allowed: Persian, Hebrew and emoji need them.
func forbiddenInName(r rune) bool {
	overridesDirection := '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
	return overridesDirection || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp)
}

func visible(r rune) bool {
	return !unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Variation_Selector,
		unicode.Other_Default_Ignorable_Code_Point)
}

// tidyName composes a name, and trims the spaces and byte order marks that come with pasted text.
func tidyName(name string) string {
	return strings.TrimFunc(norm.NFC.String(name), func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}

// CheckName tidies a name that its player can still correct, or refuses it.
func CheckName(name string) (string, error) {
	const invalid = matchdv1.ErrorCode_ERROR_CODE_INVALID_ARGUMENT
	if !utf8.ValidString(name) {
		return "", matchdv1.Errorf(invalid, "the name is not valid UTF-8")
	}
	name = tidyName(name)
	if chars := utf8.RuneCountInString(name); chars > maxNameChars {
		return "", matchdv1.Errorf(invalid, "the name has %d characters, and the limit is %d", chars, maxNameChars)
	}
	for _, r := range name {
		if forbiddenInName(r) {
			return "", matchdv1.Errorf(invalid, "the name has a control character, %U", r)
		}
	}
	return name, nil
}

// ChosenName tidies a name that a player gave to themselves or to a thing of theirs, or refuses it.
func ChosenName(name string) (string, error) {
	name, err := CheckName(name)
	if err == nil && !strings.ContainsFunc(name, visible) {
		err = matchdv1.Errorf(matchdv1.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, "the name is blank")
	}
	return name, err
}

// cleanName makes any text a name that CheckName would accept.
func cleanName(name string) string {
	chars := []rune(tidyName(strings.Map(func(r rune) rune {
		switch {
		case !forbiddenInName(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		default:
			return -1
		}
	}, name)))
	return tidyName(string(chars[:min(len(chars), maxNameChars)]))
}

// newIdentity replaces a name with nothing to see by a title and a number that follows from the id.
func newIdentity(id, name, title string) Identity {
	if !strings.ContainsFunc(name, visible) {
		name = fmt.Sprintf("%s %04d", title, crc32.ChecksumIEEE([]byte(id))%10000)
	}
	return Identity{ID: id, Name: name}
}
