// Package detach starts ov again in the background, so that no hook waits on the network.
package detach

import (
	"os"
	"os/exec"
	"strings"
)

// Start runs ov with args in dir and does not wait for it. The child has its
// own session and none of our streams, since the agent waits for those to close.
func Start(dir string, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// A test binary would ignore args and run its tests again, each of which would start more.
	if strings.HasSuffix(strings.TrimSuffix(self, ".exe"), ".test") {
		return nil
	}
	child := exec.Command(self, args...)
	child.Dir = dir
	child.SysProcAttr = ownSession()
	if err := child.Start(); err != nil {
		return err
	}
	return child.Process.Release()
}
