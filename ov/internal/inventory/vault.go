package inventory

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/known"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

// vaultIndex stands beside an encrypted vault, so that a hook need not open that.
type vaultIndex struct {
	statefile.Format
	known.Digests
	// Stamp is that of the vault when it was read.
	Stamp string `json:"stamp"`
	// Variables are all that it holds, settings too, each as its environment, a space and its name.
	Variables []string `json:"variables"`
}

const vaultIndexSuffix = ".index"

// IndexVault writes the index of the vault at a path, unless that is up to date. contents is called only then.
func IndexVault(path string, contents func() (variables []string, secrets []credential.Secret, err error)) error {
	stamp := stampOf(path)
	if stamp == "" {
		return os.RemoveAll(path + vaultIndexSuffix)
	}
	if loadVaultIndex(path).Stamp == stamp {
		return nil
	}
	variables, secrets, err := contents()
	if err != nil {
		return err
	}
	index := vaultIndex{Digests: digest(secrets), Stamp: stamp, Variables: variables}
	return statefile.Save(path+vaultIndexSuffix, indexVersion, &index)
}

// VaultVariables returns those of the vaults that a project sees, and whether there is any, without opening them.
func VaultVariables(at event.Place) (variables []string, exists bool) {
	paths := vaultsOf(at)
	for _, path := range paths {
		variables = append(variables, loadVaultIndex(path).Variables...)
	}
	slices.Sort(variables)
	return slices.Compact(variables), len(paths) > 0
}

func loadVaultIndex(path string) (index vaultIndex) {
	if statefile.Load(path+vaultIndexSuffix, indexVersion, &index) != nil {
		return vaultIndex{}
	}
	return index
}

// vaultsOf lists the vaults that exist of those that a project sees.
func vaultsOf(at event.Place) []string {
	if at.Home == "" || stampOf(at.Home.Vault()) == "" {
		return nil
	}
	paths := []string{dirs.VaultName(dirs.ProjectKey(at.Project)), dirs.VaultName("")}
	for i, name := range paths {
		paths[i] = filepath.Join(at.Home.Vault(), name)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return stampOf(path) == "" })
}

// vaultSources uses an index that is behind its vault too, since most of its values still hold.
func vaultSources(at event.Place) (sources []known.Source, behind bool) {
	for _, path := range vaultsOf(at) {
		index := loadVaultIndex(path)
		sources = append(sources, known.Source{Path: path, Digests: index.Digests})
		behind = behind || index.Stamp != stampOf(path)
	}
	return sources, behind
}
