// Package displayname says what a name that others will see may be. It never knows whose name it is.
package displayname

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
)

// maxNameChars fits a name over a health bar. It counts code points after composition (NFC), so a
// Hangul syllable or an accented letter is one however it was typed.
const maxNameChars = 32

// Forbidden is true of what could break a line or reorder the text around a name. Joiners and
// direction marks are allowed: Persian, Hebrew and emoji need them.
func Forbidden(r rune) bool {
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

// Check tidies a name that its player can still correct, or refuses it.
func Check(name string) (string, error) {
	const invalid = matchdv1.ErrorCode_ERROR_CODE_INVALID_ARGUMENT
	if !utf8.ValidString(name) {
		return "", matchdv1.Errorf(invalid, "the name is not valid UTF-8")
	}
	name = tidyName(name)
	if chars := utf8.RuneCountInString(name); chars > maxNameChars {
		return "", matchdv1.Errorf(invalid, "the name has %d characters, and the limit is %d", chars, maxNameChars)
	}
	for _, r := range name {
		if Forbidden(r) {
			return "", matchdv1.Errorf(invalid, "the name has a control character, %U", r)
		}
	}
	return name, nil
}

// Chosen tidies a name that a player gave to themselves or to a thing of theirs, or refuses it.
func Chosen(name string) (string, error) {
	name, err := Check(name)
	if err == nil && Blank(name) {
		err = matchdv1.Errorf(matchdv1.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, "the name is blank")
	}
	return name, err
}

// Clean makes any text a name that Check would accept.
func Clean(name string) string {
	chars := []rune(tidyName(strings.Map(func(r rune) rune {
		switch {
		case !Forbidden(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		default:
			return -1
		}
	}, name)))
	return tidyName(string(chars[:min(len(chars), maxNameChars)]))
}

// Blank reports that a name has nothing to see.
func Blank(name string) bool { return !strings.ContainsFunc(name, visible) }
