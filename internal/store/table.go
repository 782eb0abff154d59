package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"
)

// A Table is the records of one kind, each a format byte and then a protobuf message.
type Table[M proto.Message] struct {
	Records Records
	Kind    string
	// Format rises when an older build would misread the message. That build then refuses the record.
	Format byte
	// Retention is how long a record lasts after it is written. Nil is for ever.
	Retention func(M) time.Duration
}

// Keep is a retention that is the same for every record.
func Keep[M proto.Message](period time.Duration) func(M) time.Duration {
	return func(M) time.Duration { return period }
}

// Get reads a record. One that does not exist is an empty message at the version Absent.
func (t Table[M]) Get(ctx context.Context, id string) (M, Version, error) {
	records, err := t.Records.Get(ctx, t.Key(id))
	if err != nil {
		var none M
		return none, Absent, err
	}
	message, err := t.Decode(records[0])
	return message, records[0].Version, err
}

// GetAll reads records in one round trip. One that does not exist is an empty message.
func (t Table[M]) GetAll(ctx context.Context, ids ...string) ([]M, error) {
	records, err := t.Records.Get(ctx, t.Keys(ids)...)
	if err != nil {
		return nil, err
	}
	messages := make([]M, len(records))
	for i, record := range records {
		if messages[i], err = t.Decode(record); err != nil {
			return nil, err
		}
	}
	return messages, nil
}

// An Action is what an Update does with the message that it changed.
type Action int

// The actions of an Update.
const (
	Leave Action = iota
	Save
	Delete
)

// Update reads a record, lets change edit it, and writes it back, starting again whenever another
// writer came between. A record that does not exist is handed over as an empty message. It returns
// the message as change last left it.
func (t Table[M]) Update(ctx context.Context, id string, change func(M) (Action, error)) (M, error) {
	for {
		message, version, err := t.Get(ctx, id)
		if err != nil {
			return message, err
		}
		action, err := change(message)
		if err != nil || action == Leave {
			return message, err
		}
		write := Write{Key: t.Key(id), If: version}
		if action == Save {
			if write, err = t.Encode(id, message, version); err != nil {
				return message, err
			}
		}
		if err := t.Records.Write(ctx, write)[0].Err; !errors.Is(err, ErrConflict) {
			return message, err
		}
	}
}

// Key is the key of one of the table's records.
func (t Table[M]) Key(id string) Key { return Key{Kind: t.Kind, ID: id} }

// Keys is the keys of several.
func (t Table[M]) Keys(ids []string) []Key {
	keys := make([]Key, len(ids))
	for i, id := range ids {
		keys[i] = t.Key(id)
	}
	return keys
}

// Encode makes the write that replaces a version of a record, for a batch.
func (t Table[M]) Encode(id string, message M, replaces Version) (Write, error) {
	value, err := proto.MarshalOptions{}.MarshalAppend([]byte{t.Format}, message)
	if err != nil {
		return Write{}, fmt.Errorf("encode %s %q: %w", t.Kind, id, err)
	}
	write := Write{Key: t.Key(id), If: replaces, Value: value}
	if t.Retention != nil {
		write.TTL = t.Retention(message)
	}
	return write, nil
}

// Decode reads a record from a batch or a scan.
func (t Table[M]) Decode(record Record) (M, error) {
	var message M
	message = message.ProtoReflect().New().Interface().(M)
	switch {
	case record.Version == Absent:
		return message, nil
	case len(record.Value) == 0:
		return message, fmt.Errorf("%s %q is damaged: it is empty", t.Kind, record.Key.ID)
	case record.Value[0] > t.Format:
		return message, fmt.Errorf("%s %q has format %d, from a newer matchd; this one reads up to %d",
			t.Kind, record.Key.ID, record.Value[0], t.Format)
	}
	if err := proto.Unmarshal(record.Value[1:], message); err != nil {
		return message, fmt.Errorf("%s %q is damaged: %w", t.Kind, record.Key.ID, err)
	}
	return message, nil
}
