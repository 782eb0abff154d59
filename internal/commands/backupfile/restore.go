package backupfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/internal/store/backup"
	"github.com/matchd/matchd/internal/store/redisstore"
)

// Restore is `matchd restore`.
type Restore struct {
	File string `arg:"" help:"A file that matchd backup wrote, or - for standard input."`
	StoreFlags
	Replace bool `help:"First delete all that the store holds."`
}

func (c *Restore) Run(ctx context.Context, out *console.Console) error {
	file, err := openToReadTwice(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	checked, err := backup.Open(file, info.Size())
	if err != nil {
		return fmt.Errorf("nothing was restored from %q: %w", c.File, err)
	}

	into, err := c.open(ctx)
	if err != nil {
		return err
	}
	defer into.Close()
	if err := checkUnused(ctx, into); err != nil {
		return err
	}
	expired, err := checked.Restore(ctx, into, c.Replace)
	if errors.Is(err, backup.ErrHasData) {
		return fmt.Errorf("nothing was restored: %s has data; add --replace to delete it first", c.name())
	} else if err != nil {
		return err
	}
	report := struct {
		backup.Summary
		Expired int `json:"expired"`
	}{checked.Summary, expired}
	return out.Report(report, func(w io.Writer) {
		fmt.Fprintf(w, "Restored the backup of %s into %s.\n", checked.Taken.Format(time.RFC3339), c.name())
		describe(w, checked.Summary)
		fmt.Fprintf(w, "  expired: %d of the records, which are left out\n", expired)
	})
}

// openToReadTwice copies standard input to a file that has no name, so that none is left behind.
func openToReadTwice(path string) (*os.File, error) {
	if path != standardStream {
		return os.Open(path)
	}
	file, err := os.CreateTemp("", "matchd-restore-*")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // Windows refuses, and keeps it in the user's own temporary folder.
	if _, err := io.Copy(file, os.Stdin); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// checkUnused does for Redis what its lock does for bbolt.
func checkUnused(ctx context.Context, s store.Backend) error {
	shared, ok := s.(*redisstore.Store)
	if !ok {
		return nil
	}
	inUse, err := shared.InUse(ctx)
	if inUse {
		return errors.New("nothing was restored: a running matchd is using this Redis; stop every server first")
	}
	return err
}
