package auth

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// AdminKeyFile is the file in the data folder that holds the admin key and a line end.
const AdminKeyFile = "admin.key"

// AdminKey is the configured key, or else the generated one.
func (a *Authority) AdminKey() string { return a.adminKey }

// IsAdmin compares digests in constant time, so that not even the key's length shows.
func (a *Authority) IsAdmin(key string) bool {
	got, want := sha256.Sum256([]byte(key)), sha256.Sum256([]byte(a.adminKey))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

// WriteAdminKey puts the key in a file that only its owner can read, creating the folder if need be.
func WriteAdminKey(dir, key string) (path string, err error) {
	path = filepath.Join(dir, AdminKeyFile)
	if err := replacePrivately(path, key+"\n"); err != nil {
		return "", fmt.Errorf("write the admin key to %q: %w", path, err)
	}
	return path, nil
}

// replacePrivately renames a new file into place, as writing to an old one would keep its permissions.
func replacePrivately(path, text string) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, filepath.Base(path))
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
