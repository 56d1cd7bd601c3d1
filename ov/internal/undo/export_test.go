package undo

import (
	"context"
	"time"
)

func (s *Store) Prune(ctx context.Context, now time.Time, room int64) error {
	return s.prune(ctx, now, room)
}
