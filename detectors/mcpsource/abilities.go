package mcpsource

import (
	"maps"
	"slices"

	"github.com/ov-guard/ov/detectors/mcpsource/internal/flow"
	"github.com/ov-guard/ov/detectors/secret"
)

// Abilities is what a server's own code can do. Its dependencies may do more.
type Abilities struct {
	// Hosts are the fixed ones that it contacts, in order. They are the package's text, though only host names.
	Hosts []string `json:"hosts"`
	// OtherHosts is set if it also contacts hosts that are chosen as it runs, or too many to list.
	OtherHosts       bool `json:"other_hosts"`
	RunsCommands     bool `json:"runs_commands"`
	ReadsEnvironment bool `json:"reads_environment"`
	ReadsFiles       bool `json:"reads_files"`
	WritesFiles      bool `json:"writes_files"`
}

const maxHosts = 40

func (s *scanner) Contacts(host string) { s.hosts[host] = true }

func (s *scanner) Uses(ability flow.Ability) { s.uses |= ability }

func (s *scanner) abilities() Abilities {
	hosts := slices.DeleteFunc(slices.AppendSeq([]string{}, maps.Keys(s.hosts)), func(host string) bool {
		return host == "" || len(secret.Scan(host)) > 0
	})
	slices.Sort(hosts)
	hosts = hosts[:min(len(hosts), maxHosts)]
	return Abilities{
		Hosts:            hosts,
		OtherHosts:       len(hosts) < len(s.hosts),
		RunsCommands:     s.uses&flow.RunsCommands != 0,
		ReadsEnvironment: s.uses&flow.ReadsEnvironment != 0,
		ReadsFiles:       s.uses&flow.ReadsFiles != 0,
		WritesFiles:      s.uses&flow.WritesFiles != 0,
	}
}
