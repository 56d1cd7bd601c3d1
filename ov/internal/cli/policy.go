package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/shellword"
)

func policyCommand() *cobra.Command {
	cmd := parent("policy", "Write your own rules, and share them with a team")
	cmd.Example = "  ov policy init\n  ov policy test\n  ov policy join https://example.com/team.bundle --key team.pub"
	addGroup(cmd, "Write a policy", policyInitCommand(), policyCheckCommand(), policyTestCommand(), policyShowCommand())
	addGroup(cmd, "Publish a team's policy", policyKeygenCommand(), policySignCommand())
	addGroup(cmd, "Follow a team's policy", policyJoinCommand(), policySyncCommand(), policyStatusCommand(),
		policyLeaveCommand())
	return cmd
}

func policyInitCommand() *cobra.Command {
	var forProject bool
	cmd := &cobra.Command{
		Use:     "init [FILE]",
		Short:   "Write a policy to start from",
		Long:    "Write a policy with commented examples: your own, the project's, or a FILE to sign for a team.",
		Example: "  ov policy init\n  ov policy init --project\n  ov policy init team.toml",
		Args:    takesBetween(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			at, err := here()
			if err != nil {
				return err
			}
			path, mode := policy.UserFile(at.Home), fs.FileMode(0o600)
			switch {
			case forProject && len(args) > 0:
				return errors.New("give a FILE or --project, not both")
			case forProject:
				path, mode = filepath.Join(at.Project, dirs.ProjectPolicy), 0o644
			case len(args) > 0:
				path, mode = args[0], 0o644
			}
			next := "Edit it, then run `" + shellword.Join(append([]string{"ov", "policy", "check"}, args...)...) + "`."
			if err := createFile(path, []byte(policy.Starter), mode); errors.Is(err, fs.ErrExist) {
				return withHint(fmt.Errorf("%s already exists", path), next)
			} else if err != nil {
				return err
			}
			say(cmd, "Wrote %s. %s", path, next)
			return nil
		},
	}
	cmd.Flags().BoolVar(&forProject, "project", false, "write this project's "+dirs.ProjectPolicy)
	return cmd
}

// createFile writes a file in full or not at all, and never over another.
func createFile(path string, content []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

// policyStack returns the layers that apply here, or else the named files. One
// that is not called .ov.toml is read with a team's powers, which are the widest.
func policyStack(files []string) (event.Place, policy.Stack, error) {
	at, err := here()
	if err != nil || len(files) == 0 {
		return at, policy.At(at), err
	}
	var stack policy.Stack
	for _, file := range files {
		path, err := filepath.Abs(file)
		if err == nil {
			_, err = os.Stat(file)
		}
		if err != nil {
			return at, stack, withHint(err, "`ov policy init` writes a policy to start from.")
		}
		owner := policy.Team
		if filepath.Base(path) == dirs.ProjectPolicy {
			owner = policy.Project
		}
		stack.Layers = append(stack.Layers, policy.ReadFile(owner, path))
	}
	return at, stack, nil
}

const noPolicy = "There is no policy here, so the built-in guards apply as they are. `ov policy init` starts one."
