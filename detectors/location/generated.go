package location

import (
	"path"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
)

const (
	// sourceFolders name a part of the program when they lie right in src.
	sourceFolders = "build target coverage"
	outputFolders = "dist build out target obj coverage pods"
	buildFolders  = outputFolders + " " + toolFolders
	toolFolders   = "node_modules bower_components _build htmlcov " +
		"__pycache__ venv .venv .tox .nox .eggs site-packages .next .nuxt .output .svelte-kit .turbo .angular " +
		".vite .astro .docusaurus .expo .gradle .terraform .dart_tool .nyc_output .hypothesis " +
		".ipynb_checkpoints cmakefiles deriveddata storybook-static test-results playwright-report _site"
	buildFolderPatterns = "*.egg-info *.dist-info .*cache cmake-build-*"
	// People put work in these too, now and then.
	throwawayFolders = "tmp .tmp temp scratch generated __generated__ __snapshots__"
	generatedFiles   = "*.pyc *.pyo *.py[co] *.py[cod] *.o *.obj *.class *.orig *.rej *.swp *.swo *~ " +
		"*.tmp *.tsbuildinfo .ds_store ._* thumbs.db .coverage* *.lock package-lock.json pnpm-lock.yaml " +
		"bun.lockb go.sum *.snap"

	byProducts = "*.log *.log.* *.pid nohup.out a.out *.so *.dylib *.dll *.exe *.a *.map *.prof *.pprof coverage.*"
	// These hold source in one project and output in the next, which its .gitignore tells.
	outputIfIgnored = "bin lib libs vendor deps log logs public site gen debug release esm cjs es types cache pkg " +
		sourceFolders + " " +
		"*.js *.d.ts *.css *.jar *.war *.whl *.wasm *.test *.out *build* *dist* *venv* env"
)

// ToolFolders returns the names of the folders that only tools fill, such as node_modules. Some are globs.
func ToolFolders() []string {
	return strings.Fields(toolFolders + " Pods CMakeFiles DerivedData " + buildFolderPatterns)
}

// OutputFolders returns the names of the folders that mostly hold the output of a build, but may hold source.
func OutputFolders() []string { return strings.Fields(outputFolders) }

// Generated reports whether a path is, or lies in, something that a tool makes again: build
// output, dependencies, a cache. The names of the project's and the home's own parents do not count.
func (l Layout) Generated(file string) bool {
	for _, root := range [...]string{l.Project, l.Home} {
		if Within(file, root) {
			file = file[len(root):]
			break
		}
	}
	var parent string
	for name := range strings.SplitSeq(strings.ToLower(file), "/") {
		if generatedFolder(parent, name) {
			return true
		}
		parent = name
	}
	return words.Like(strings.ToLower(path.Base(file)), generatedFiles)
}

// GeneratedEntry is Generated for the last name of a path alone.
func GeneratedEntry(file string) bool {
	parent, name := path.Split(strings.ToLower(file))
	return generatedFolder(path.Base(parent), name) || words.Like(name, generatedFiles)
}

func generatedFolder(parent, name string) bool {
	if parent == "src" && words.Among(name, sourceFolders) {
		return false
	}
	isBuilt := words.Among(name, buildFolders) || words.Like(name, buildFolderPatterns)
	return isBuilt || words.Among(name, throwawayFolders)
}

// GeneratedPattern reports whether a glob for file names selects only what Generated would.
func GeneratedPattern(glob string) bool {
	glob = strings.TrimSuffix(glob, "*")
	return glob != "" && (Layout{}.Generated(glob) || glob[0] == '*' && Layout{}.Generated(strings.Trim(glob, "*")))
}

// ByProduct reports whether a file is named like what a program leaves behind, such as a log. Nobody wrote it.
func ByProduct(file string) bool { return words.Like(strings.ToLower(path.Base(file)), byProducts) }

// OutputIfIgnored reports whether a file or folder that Git ignores is named like the output of a build.
func OutputIfIgnored(file string) bool {
	name := strings.ToLower(path.Base(file))
	isSettings := words.Like(name, "*config* *local* *settings* *secret*")
	return words.Like(name, outputIfIgnored) && !isSettings
}
