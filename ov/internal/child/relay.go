//go:build unix

package child

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"

	"github.com/ov-guard/ov/detectors/mask"
)

// handover is what a relay is told, on descriptor 3.
type handover struct {
	Masks []mask.Secret
	State mask.State
}

// handOver leaves the stream to a process of its own. After "ov run -- pg_ctl start",
// ov can then return at once, while the server's output is neither cut off nor unmasked.
func (s *stream) handOver(masks []mask.Secret, relayArgs []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	listen, tell, err := os.Pipe()
	if err != nil {
		return err
	}
	relay := exec.Command(self, relayArgs...)
	relay.Stdin, relay.Stdout, relay.ExtraFiles = s.source, s.dst, []*os.File{listen}
	relay.Dir, relay.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	if err = errors.Join(relay.Start(), listen.Close()); err == nil {
		err = json.NewEncoder(tell).Encode(handover{masks, s.masked.State})
	}
	return errors.Join(err, tell.Close())
}

// Relay masks stdin onto stdout until the last process that Foreground's command left behind is done.
func Relay() error {
	var told handover
	if json.NewDecoder(os.NewFile(3, "handover")).Decode(&told) != nil {
		return errors.New("this command is only for `ov run` to start")
	}
	masked := mask.New(told.Masks).NewWriter(os.Stdout)
	masked.State = told.State
	_, err := io.Copy(masked, os.Stdin)
	return errors.Join(err, masked.Close())
}
