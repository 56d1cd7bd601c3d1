package vault

import (
	"filippo.io/age"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/ov/internal/inventory"
)

// index lets hooks recognise the values in a vault's file. If it fails, they ask for another try.
func index(file string, key age.Identity) {
	_ = inventory.IndexVault(file, func() (variables []string, secrets []credential.Secret, err error) {
		v, err := readVault(file, key)
		for _, s := range v.Secrets {
			variables = append(variables, string(s.Env)+" "+s.Name)
		}
		for _, s := range v.Secrets.Expanded() {
			if !s.Setting {
				secrets = append(secrets, credential.Stored(s.Name, s.Value)...)
			}
		}
		return variables, secrets, err
	})
}
