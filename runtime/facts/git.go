package facts

import (
	"path"
	"strings"
)

// GitSettings returns the values of the keys that match a regular expression. Options may choose a file.
func (c *Call) GitSettings(dir, keys string, options ...string) map[string]string {
	settings := map[string]string{}
	if c.Witness == nil {
		return settings
	}
	args := append(append([]string{"config", "-z"}, options...), "--get-regexp", keys)
	list, _ := c.Witness.Git(dir, args...) // It fails if there are none.
	for setting := range strings.SplitSeq(list, "\x00") {
		if key, value, _ := strings.Cut(setting, "\n"); key != "" {
			settings[key] = value
		}
	}
	return settings
}

// Alias implements shell.Git.
func (c *Call) Alias(dir, name string) string {
	for !c.Disk.Exists(dir) && dir != path.Dir(dir) {
		dir = path.Dir(dir) // The user's own aliases hold in a folder that is yet to be made.
	}
	aliases := remembered(&c.survey.aliases, dir, func() map[string]string { return c.GitSettings(dir, `^alias\.`) })
	return aliases["alias."+strings.ToLower(name)]
}

// Submodules implements shell.Git. It leaves out those that are not checked out.
func (c *Call) Submodules(root string) []string {
	if !c.Disk.Exists(path.Join(root, ".gitmodules")) {
		return nil
	}
	return remembered(&c.survey.submodules, root, func() (dirs []string) {
		for _, name := range c.GitSettings(root, `\.path$`, "--file=.gitmodules") {
			dir := path.Join(root, name)
			isInside := strings.HasPrefix(c.Disk.Resolve(dir), c.Disk.Resolve(root)+"/")
			if isInside && c.Disk.Exists(path.Join(dir, ".git")) {
				dirs = append(dirs, dir)
			}
		}
		return dirs
	})
}
