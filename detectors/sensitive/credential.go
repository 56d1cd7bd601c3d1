// Package sensitive is the one list of credential files, and the one judge of secret-looking names.
package sensitive

import (
	"path"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/shared/agent"
)

// Odds says how sure it is, from a path alone, that a file holds a credential.
type Odds uint8

// The odds. A look at the content decides Possible and Likely; where there can be no look, Likely counts.
const (
	Unlikely Odds = iota
	Possible
	Likely
	Certain
)

// Patterns that start with */ are matched against the whole path, the others against the file's name.
const (
	loginFolders = "*/.ssh */.aws */.aws/sso */.aws/sso/cache */.aws/cli/cache */.gnupg " +
		"*/.local/state/ov/undo " +
		"*/.gnupg/private-keys-v1.d */.kube */.azure */.config/gcloud */.config/gcloud/legacy_credentials " +
		"*/.config/gh */.config/op */.config/sops */.config/sops/age */.oci */.password-store " +
		"*/.local/share/keyrings */library/keychains */.local/share/ov */.local/share/ov/vault */.ethereum/keystore " +
		"*/.electrum/wallets /etc/ssl/private /run/secrets /var/run/secrets"
	loginFiles = "*/.aws/credentials* */.aws/sso/cache/* */.aws/cli/cache/* */.gnupg/private-keys-v1.d/* " +
		"*/.local/state/ov/undo/* " +
		"*/.gnupg/secring.gpg */.kube/config */.azure/*token* */.azure/service_principal* " +
		"*/.config/gcloud/*credentials* */.config/gcloud/access_tokens.db */.config/gh/hosts.yml */.config/hub " +
		"*/.config/git/credentials */.config/sops/age/* */.config/solana/id.json */.cargo/credentials* " +
		"*/.gem/credentials */.terraform.d/credentials* */.pulumi/credentials.json */huggingface/token " +
		"*/huggingface/stored_tokens */.kaggle/kaggle.json */.password-store/* */.local/share/keyrings/* " +
		"*/library/keychains/* */.local/share/ov/vault/* */.config/ov/*.key */.config/ov/*.token " +
		"*/config/master.key */config/credentials/*.key /proc/*/environ /etc/shadow* /etc/gshadow* " +
		"/etc/master.passwd /etc/ssh/ssh_host_*_key /etc/ssl/private/* /etc/kubernetes/admin.conf " +
		"/etc/rancher/k3s/k3s.yaml /run/secrets/* /var/run/secrets/*/token */serviceaccount/token " +
		"*/.ethereum/keystore/* */.electrum/wallets/* */default/cookies */default/network/cookies"
	likelyLogins = "*/.docker/config.json */containers/auth.json */.config/glab-cli/config.yml " +
		"*/.config/doctl/config.yaml */.config/rclone/rclone.conf */.config/op/config */.fly/config.yml " +
		"*/.config/stripe/config.toml */composer/auth.json */.composer/auth.json */.wrangler/config/*.toml " +
		"*/netlify/config.json */com.vercel.cli/auth.json */.kube/*.y*ml */.kube/config* */helm/repositories.yaml " +
		"*/.snowflake/*.toml */ngrok/ngrok.yml /etc/wireguard/*.conf /etc/mysql/debian.cnf"
	possibleLogins = "*/.aws/config */.m2/settings*.xml */.gradle/gradle.properties */.bundle/config */.oci/* " +
		"*/.dbt/profiles.yml */secrets/* */.secrets/* */.config/*/config.* */.config/*/cli.* " +
		"*/.config/configstore/* */.mc/config.json */.circleci/cli.yml */.railway/config.json */.doppler/* " +
		"*/.modal.toml */.condarc */.bunfig.toml */.hex/hex.config"

	certainNames = ".netrc _netrc .pgpass .git-credentials .vault-token .vault_pass* .vault-pass* .dev.vars " +
		".dockercfg .mylogin.cnf *.p12 *.pfx *.ppk *.kdbx *.keytab key4.db logins.json cookies.sqlite wallet.dat " +
		"application_default_credentials.json credentials.tfrc.json"
	likelyNames = "*.key *.p8 *.jks *.keystore *key*.pem *priv*.pem .pypirc .my.cnf .s3cfg .boto .htpasswd " +
		".databrickscfg .authinfo .secrets *.tfstate *.tfstate.backup kubeconfig *.kubeconfig kubeconfig.y*ml " +
		"credentials credentials.json client_secret*.json *service-account*.json *service_account*.json " +
		"*serviceaccount*.json *adminsdk*.json"
	possibleNames = "*.pem *.asc *.ovpn *_key *-key *_rsa *_dsa *_ecdsa *_ed25519 .npmrc .yarnrc .yarnrc.yml " +
		".envrc .flaskenv .terraformrc .sentryclirc pip.conf nuget.config *.tfvars *.tfvars.json auth.json " +
		"token.json *key.json creds.json *.secret *.secrets .token *.token"
	possibleStems = "secret secrets credentials *.secret *.secrets *-secret *-secrets *_secrets *-credentials " +
		"*_credentials secrets.*"
	dataExtensions = ".json .yaml .yml .toml .ini .txt .conf .cfg .properties .csv"

	sshKeyNames  = "id_* *key* *_rsa *_ed25519 *_ecdsa *.pem *.ppk *.env"
	toolFolders  = "*/.*/* */library/preferences/* */library/application*support/*"
	loginStems   = "auth *-auth *_auth *token *tokens creds *_creds login logins hosts apps accounts api_key apikey"
	chromeLogins = "login data"

	// An auth.json among these gives "password" a value, which is only the word in some language.
	translations = "*/locale*/*.json */i18n/*.json */lang/*.json */translations/*.json */messages/*.json " +
		"*/locale*/*.y*ml"

	// What tests feed to a program is mostly made up, whatever its name.
	fixtures = "*/fixtures/* */__fixtures__/* */testdata/*"

	// A name with one of these parts is a template, a public half, ciphertext or source code.
	harmlessParts = "example examples sample samples template templates tmpl tpl dist default defaults schema " +
		"skel stub j2 jinja"
	harmlessExtensions = ".pub .crt .cer .csr .md .rst .html .enc .gpg .age .vault .sops .js .mjs .cjs .ts .tsx .jsx " +
		".mts .py .pyc .go .rb .rs .java .kt .php .c .h .cc .cpp .cs .swift .ex .exs .vue .tf .gitkeep .gitignore " +
		".keep"
)

// CredentialOdds judges an absolute path by its spelling, whatever the letter case.
func CredentialOdds(file string) Odds {
	file = location.Fold(file)
	file = strings.TrimRight(file, "*~")
	if Backup(file) {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	name := path.Base(file)
	switch {
	case loginFile(file):
		return Certain
	case harmless(name):
		return Unlikely
	case strings.Contains(file, "/.ssh/") && sshKey(file, name) && !words.Like(name, sshKeyNames):
		return Likely // People keep notes beside their keys.
	case Dotenv(name), words.Like(name, certainNames), name == chromeLogins, sshKey(file, name):
		if words.Like(file, fixtures) {
			return Likely
		}
		return Certain
	case words.Like(file, translations):
		return Unlikely
	case words.Like(file, likelyLogins), words.Like(name, likelyNames):
		return Likely
	case words.Like(file, possibleLogins), words.Like(name, possibleNames), toolLogin(file, name),
		secretData(name):
		return Possible
	}
	return Unlikely
}

// toolLogin reports whether a file is named as tools name the one in their own folder that keeps a login.
func toolLogin(file, name string) bool {
	extension := path.Ext(name)
	isData := extension == "" || words.Among(extension, dataExtensions)
	return isData && words.Like(strings.TrimSuffix(name, extension), loginStems) && words.Like(file, toolFolders)
}

func secretData(name string) bool {
	extension := path.Ext(name)
	return words.Among(extension, dataExtensions) && words.Like(strings.TrimSuffix(name, extension), possibleStems)
}

func loginFile(folded string) bool { return words.Like(folded, loginFiles) || agent.IsLogin(folded) }

// Backup reports whether a path is named as a spare copy of another file.
func Backup(file string) bool {
	return words.Among(path.Ext(file), ".bak .backup .old .orig .save .tmp")
}

// Dotenv reports whether a path is named like a file of environment variables, template or not.
func Dotenv(file string) bool {
	name := path.Base(file)
	return words.Like(strings.ToLower(name), "*.env .env.* .env-* .env_* *.env.local") && name != "go.env"
}

// Separator returns what stands between a name and its value in the lines of a credential file:
// =, :, or nothing, as in a key.
func Separator(file string) string {
	switch file = location.Fold(file); {
	case Dotenv(file):
		return "="
	case words.Like(file, "*.json *.y*ml *.tfstate* *kubeconfig */.kube/* "+
		"*/.pgpass */.htpasswd */.git-credentials */git/credentials /etc/*shadow*"):
		return ":"
	case words.Like(file, "*.pem *key *.p8 *.asc *token */id_* */.ssh/* *netrc /run/secrets/*"):
		return ""
	}
	return "="
}

func harmless(name string) bool {
	if words.Among(path.Ext(name), harmlessExtensions) {
		return true
	}
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		// example.com.key is a real key; only a dotenv file's name may start with such a part.
		if words.Among(part, harmlessParts) && !words.Like(name, "*.key *.pem") {
			return true
		}
	}
	return false
}

func sshKey(file, name string) bool {
	if strings.Contains(file, "/.ssh/") {
		const others = "config config.* *.conf *.config known_hosts* authorized_keys* allowed_signers rc *.sock"
		return !words.Like(name, others) && !strings.Contains(file, "/config.d/")
	}
	return words.Like(name, "id_rsa* id_dsa* id_ecdsa* id_ed25519*") && path.Ext(name) == ""
}

// LoginFolder reports whether a directory is one where a tool keeps its credentials.
func LoginFolder(dir string) bool { return words.Like(location.Fold(dir), loginFolders) }

// Login reports whether a path is one of the files that say how the user logs in
// elsewhere, or who may log in here. Unlike a project's, these are never the agent's to make.
func Login(l location.Layout, file string) bool {
	folded := location.Fold(file)
	if words.Like(folded, "*/.ssh/authorized_keys* */.ssh/rc */.ssh/config") {
		return true
	}
	if l.Area(file) != location.Personal {
		return false
	}
	inPlace := strings.Contains(folded, "/.ssh/") || strings.EqualFold(path.Dir(file), l.Home) && !Dotenv(file)
	mayBeKey := strings.Contains(folded, "/.ssh/") && path.Ext(file) == "" && CredentialOdds(file) == Likely
	listed := loginFile(folded) || words.Like(folded, likelyLogins)
	return listed || mayBeKey || inPlace && CredentialOdds(file) == Certain
}
