package sensitive

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/shared/agent"
)

// HomeLogins lists the credential files that have a fixed name below the home directory, the usual ones first.
func HomeLogins() []string {
	files := strings.Fields(".aws/credentials .netrc .npmrc .pgpass " +
		".git-credentials .pypirc .my.cnf .vault-token .s3cfg .yarnrc.yml .databrickscfg .env .m2/settings.xml")
	patterns := strings.Fields(loginFiles + " " + likelyLogins + " " + possibleLogins)
	for _, profile := range agent.All() {
		patterns = append(patterns, profile.Logins...)
	}
	for _, pattern := range patterns {
		file, inHome := strings.CutPrefix(strings.TrimSuffix(pattern, "*"), "*/")
		isFixed := !strings.Contains(file, "*") && !strings.HasSuffix(file, "/")
		if inHome && isFixed && file[0] == '.' && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// UsualLogins is how many of HomeLogins are the usual ones.
const UsualLogins = 4
