//go:build !unix

package undo

import (
	"errors"
	"os"
)

const noWait = 0

func (s *Store) tryLock() (*os.File, error) { return nil, errors.ErrUnsupported }

func (s *Store) startWorker(*os.File) error { return errors.ErrUnsupported }

func inheritedLock() *os.File { return nil }

func (s *Store) writable() bool { return false }
