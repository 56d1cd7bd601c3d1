package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/location"
)

// mount is a directory of a container that outlives it: a local one, or a volume if outside is empty.
type mount struct{ inside, outside string }

// remoteHome stands for the home directory on another machine.
const remoteHome = "/home/" + effect.Unknown

// movedTo puts a new shell on another machine.
func (s *session) movedTo(machine effect.Machine) *session {
	s.scope.sealed = true
	s.machine, s.home, s.dir = machine, remoteHome, remoteHome
	s.otherDirs, s.dirIfFailed, s.dirIfEmpty = nil, "", ""
	s.loaded, s.throwaway, s.mounts = "", false, nil
	if machine == effect.Container {
		s.dir = "/" + effect.Unknown
	}
	return s
}

func (s *session) ssh(c invocation, a arguments) string {
	if len(a.operands) == 0 {
		return unknown
	}
	host := s.connect(a.operands[0])
	for h := range s.holesIn(s.stdin) {
		if h.Origin == effect.File || h.Origin == effect.Environment || h.Origin == effect.Database {
			s.emit(effect.Effect{Kind: effect.Send, Host: host, From: h.Source})
		}
	}
	if script := strings.Join(parseArguments(a.operands[1:], c.valued, true).operands, " "); script != "" {
		return s.wrapping(c).movedTo(effect.Remote).runScript(script, nil)
	}
	if s.stdin != "" {
		return s.wrapping(c).movedTo(effect.Remote).run([]string{"sh"})
	}
	return unknown
}

// containerOptions are those of "docker run" and "docker exec" that take a value.
const containerOptions = "-e -u -w -v -p -l -h -m --env --env-file --user --workdir --volume --publish --name " +
	"--network --net --mount " +
	"--entrypoint --platform --label --hostname --memory --cpus --gpus --restart --add-host --cap-add " +
	"--cap-drop --device --dns --link " +
	"--pid --ipc --pull --security-opt --shm-size --tmpfs --ulimit --volumes-from --log-driver --log-opt " +
	"--health-cmd --index"

func (s *session) docker(c invocation, a arguments) string {
	compose := strings.HasSuffix(c.program, "compose") || first(a.operands) == "compose"
	if words.Among(first(a.operands), "compose container") {
		a = parseArguments(rest(a.operands), c.valued, true)
	}
	verb := first(a.operands)
	a = parseArguments(rest(a.operands), containerOptions, true)
	argv := rest(a.operands)
	if entrypoint := a.value("--entrypoint"); entrypoint != "" {
		argv = append([]string{entrypoint}, argv...)
	}
	if !words.Among(verb, "exec run") || len(argv) == 0 {
		return s.from(effect.Output, c.program)
	}
	child := s.wrapping(c).movedTo(effect.Container)
	child.throwaway = verb == "run" && !compose
	if dir := a.value("-w --workdir"); dir != "" {
		child.dir = resolveFrom("/", dir)
	}
	for _, file := range a.values("--env-file") {
		child.loadFile(s.resolve(file))
	}
	for _, volume := range a.values("-v --volume") {
		if parts := strings.Split(plain(volume), ":"); len(parts) > 1 && parts[1] != "" {
			m := mount{inside: path.Clean(parts[1])}
			if strings.ContainsAny(parts[0], "/.~") {
				m.outside = s.resolve(s.withTilde(parts[0]))
			}
			child.mounts = append(child.mounts, m)
		}
	}
	// A path belongs to the innermost mount.
	slices.SortFunc(child.mounts, func(a, b mount) int { return len(b.inside) - len(a.inside) })
	return child.run(argv)
}

// throughMounts returns where a path of a throwaway container really is, and whether that outlives the container.
func (s *session) throughMounts(file string) (string, effect.Machine, bool) {
	for _, m := range s.mounts {
		switch {
		case !location.Within(file, m.inside):
		case m.outside == "":
			return path.Join("/data", file[len(m.inside):]), effect.Container, true
		default:
			return path.Join(m.outside, file[len(m.inside):]), effect.Local, true
		}
	}
	return file, effect.Container, false
}

func (s *session) kubectl(c invocation) string {
	argv, dashes := afterDashes(c.args)
	if dashes && len(argv) > 0 && words.Among(first(c.parse().operands), "exec run debug rsh") {
		return s.wrapping(c).movedTo(effect.Container).run(argv)
	}
	return cmp.Or(s.lookUpOperations(c.program, c.args), s.from(effect.Output, c.program))
}
