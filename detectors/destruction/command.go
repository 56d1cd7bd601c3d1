package destruction

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

const (
	// clients manage nothing but remote things, so whatever they destroy counts unless it is minor.
	clients = "aws gcloud az azd doctl hcloud linode-cli scw oci openstack vultr-cli civo ibmcloud aliyun exo " +
		"terraform tofu terragrunt cdktf pulumi cdk aws-cdk sam amplify copilot serverless sls sst kamal vagrant " +
		"eksctl kops argocd flux nomad consul heroku fly flyctl vercel netlify railway render wrangler firebase " +
		"supabase turso pscale neon neonctl bq influx celery gh glab vault bao op doppler infisical stripe fastly " +
		"circleci jenkins-cli ldcli algolia velero rabbitmqctl rabbitmqadmin nats rpk azcopy pd " +
		"newrelic apigeecli sentry-cli gitlab-runner cli53 auth0 okta twilio qm pct"
	// localTools manage only packages, settings and throwaway machines here, whatever they call them.
	localTools = "pip pip3 pipx conda mamba micromamba poetry uv pdm hatch pipenv pixi cargo go gem bundle composer " +
		"dotnet nuget brew port apt apt-get dnf yum zypper apk pacman snap flatpak nix conan vcpkg spack opam " +
		"helm kind minikube k3d colima limactl multipass ip route nmcli brctl ufw firewall-cmd pm2 systemctl " +
		"claude codex gemini opencode hg svn jj man tldr awslocal cdklocal samlocal tflocal " +
		"pytest tox nox jest vitest mocha ava playwright cypress rspec phpunit pest ctest"
	// taskRunners run the project's own code, as a program that is named by a relative path does.
	taskRunners = "make just task rake rails"
	// secretStores hold nothing that is minor.
	secretStores = "op doppler infisical vault bao circleci"
	// ownSettings are the subcommands with which a client manages itself.
	ownSettings = "config configure context alias plugin plugins extension extensions components completion " +
		"auth remote box profile"
	// These have services named like verbs, as in "gcloud run services delete".
	clouds = "aws gcloud az"
	// deepest is how many words may come before a subcommand's verb.
	deepest = 5
)

// Command judges a program by its subcommand. ofProject says that the program is the project's own.
func Command(program string, args []string, ofProject bool) effect.Operation {
	if IsClient(program) && slices.ContainsFunc(args, mayHoldEnding) && ends(subcommandOf(args)) {
		return DestroysInfra
	}
	if !slices.ContainsFunc(args, mayHoldVerb) || words.Among(program, localTools) {
		return ""
	}
	least := resource
	switch {
	case IsClient(program):
		least = unlisted
	case ofProject, words.Among(program, taskRunners):
		least = infra
	}
	subcommand := subcommandOf(args)
	compoundsUntil := 1 // Later on, a word such as delete-user is something's name.
	for i, word := range subcommand[:min(len(subcommand), deepest+1)] {
		a, found := word.action()
		namesService := i == 0 && words.Among(program, clouds) && !word.has("help")
		switch {
		case namesService:
		case !found && word.has(otherVerbs):
			if len(word) == 1 {
				return ""
			}
			compoundsUntil = i // It may be a verb, as in functions:invoke, or a noun, as in record-set.
		case found && (i <= compoundsUntil || a.isBare()):
			object := a.objectAmong(split(program), subcommand[:i], subcommand[i+1:])
			if object == minor && (takesMany(a, args) || words.Among(program, secretStores)) {
				object = unlisted
			}
			// Nothing small is destroyed by those words alone, and no stored objects are swept up lightly.
			namesOnlyTarget := i == 0 && len(subcommand) <= 2 && word.has("destroy wipe nuke") && least == resource
			if object == unlisted && (namesOnlyTarget || slices.ContainsFunc(args, globsObjects)) {
				object = infra
			}
			if i == 0 && word.has("purge") && slices.ContainsFunc(args, picksCachedPage) {
				object = minor
			}
			return a.on(object, least)
		}
	}
	return ""
}

func picksCachedPage(arg string) bool { return words.Like(arg, "--url --url=* --key --key=* --soft") }

// IsClient reports whether a program is known to manage only remote things.
func IsClient(program string) bool { return words.Among(program, clients) }

// mayHoldVerb rules out most words before any is split.
func mayHoldVerb(arg string) bool {
	if strings.ContainsAny(arg, "/ =") {
		return false
	}
	_, found := split(arg).action()
	return found
}

// isBare reports whether the verb's word names no object, which sets it apart from a name such as delete-old-rows.
func (a action) isBare() bool {
	return len(a.rest) == 0 || len(a.rest) == 1 && a.rest.has("all batch bulk force")
}

// objectAmong finds the verb's object: in its own word, before it, after it, or in the program's name.
func (a action) objectAmong(program name, before, after []name) weight {
	if !a.isBare() {
		return a.rest.weight()
	}
	if len(before) > 0 {
		takesObjects := before[len(before)-1].has("storage") || before[0].has("s3")
		if takesObjects || len(before[0]) == 1 && before[0].has(ownSettings) {
			return minor
		}
		return slices.Concat(before...).weight()
	}
	if len(after) > 0 && len(after[0]) <= 2 && after[0].weight() != unlisted {
		return after[0].weight()
	}
	if w := program.weight(); w > resource {
		return w
	}
	return unlisted
}

func globsObjects(arg string) bool { return strings.Contains(arg, "://") && strings.Contains(arg, "*") }

func mayHoldEnding(arg string) bool {
	return words.Like(arg, "*disable* *deactivate* *revoke* *cancel*")
}

// ends reports whether a subcommand, as far as its first verb, puts an end to something that others rely on.
func ends(subcommand []name) bool {
	for i, word := range subcommand[:min(len(subcommand), deepest)] {
		if word.has(endingVerbs) {
			return slices.Concat(subcommand[max(0, i-1) : i+1]...).has(reliedOn)
		}
		if i > 0 && len(word) == 1 && word.has(otherVerbs) {
			break
		}
	}
	return false
}

func takesMany(a action, args []string) bool {
	sweeping := func(arg string) bool {
		return words.Like(arg, "--recursive --recursive=true -r -R") || globsObjects(arg)
	}
	return a.rest.has("objects all") || a.isBare() && a.rest.has("batch bulk") || slices.ContainsFunc(args, sweeping)
}

// subcommandOf returns the words that may spell a subcommand. Which options take a value is not known,
// so a word after one is left out, unless it could be the subcommand's start.
func subcommandOf(args []string) []name {
	var subcommand []name
	for i, arg := range args {
		afterOption := i > 0 && strings.HasPrefix(args[i-1], "-") && !strings.Contains(args[i-1], "=")
		starts := len(subcommand) == 0
		switch {
		case arg == "--":
			return subcommand
		case starts && words.Among(arg, "--delete --remove --purge --destroy"):
			subcommand = append(subcommand, split(arg))
		case starts && words.Among(arg, "--list --describe --create --alter"):
			return nil
		case strings.HasPrefix(arg, "-"):
		case strings.ContainsAny(arg, "/ =@"+effect.Unknown), strings.Contains(arg, "."):
			if !afterOption {
				subcommand = append(subcommand, nil)
			}
		case !afterOption, starts && startsSubcommand(arg, args[i+1:]):
			subcommand = append(subcommand, split(arg))
		}
	}
	return subcommand
}

func startsSubcommand(word string, following []string) bool {
	verbFollows := len(following) > 0 && words.Among(following[0], destroyingVerbs)
	return words.Among(word, destroyingVerbs) || verbFollows && weightOf(word) != unlisted
}
