//go:build unix

package undo

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// lockDescriptor is where the background process finds the lock that its parent took for it.
const lockDescriptor = 3

// noWait keeps the opening of a file that has just become a pipe or a link from hanging or straying.
const noWait = syscall.O_NONBLOCK | syscall.O_NOFOLLOW

// tryLock returns nil if another process holds the store.
func (s *Store) tryLock() (*os.File, error) {
	lock, err := os.OpenFile(s.path(lockFile), os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		return lock, nil
	}
	if errors.Is(err, syscall.EWOULDBLOCK) {
		err = nil
	}
	return nil, errors.Join(err, lock.Close())
}

// startWorker hands the lock to a detached ov. It leaves out os/exec, whose first use costs a second fork.
func (s *Store) startWorker(lock *os.File) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	_, err = syscall.ForkExec(self, []string{"ov", "undo", "--background", s.Project}, &syscall.ProcAttr{
		Dir: "/", Env: os.Environ(), Sys: &syscall.SysProcAttr{Setsid: true},
		Files: []uintptr{null.Fd(), null.Fd(), null.Fd(), lockDescriptor: lock.Fd()},
	})
	return errors.Join(err, null.Close())
}

func inheritedLock() *os.File {
	syscall.CloseOnExec(lockDescriptor)
	return os.NewFile(lockDescriptor, lockFile)
}

// writable reports whether the store can be written, or made.
func (s *Store) writable() bool {
	const mayWrite = 2
	for dir := s.path(openDir); ; dir = filepath.Dir(dir) {
		if err := syscall.Access(dir, mayWrite); !errors.Is(err, syscall.ENOENT) {
			return err == nil
		}
	}
}
