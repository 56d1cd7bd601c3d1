package cli

import (
	"cmp"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/vault"
)

func vaultListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:        "list",
		Short:      "List the names of the secrets that this project sees",
		SuggestFor: []string{"ls"},
		Example:    "  ov vault list\n  ov vault list --global --json",
		Args:       takes(0, "It lists every name."),
	}
	jsonFlag(cmd, &asJSON)
	return layered(cmd, func(cmd *cobra.Command, _ []string, store *vault.Store, layer vault.Layer) error {
		secrets, err := store.Visible(layer.Scope)
		if err == nil && layer.Env != "" {
			secrets, err = secrets.In(layer.Env)
			secrets = secrets.Effective()
		}
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(cmd, secrets.Listings())
		case len(secrets) == 0:
			warn(cmd, "there are no secrets here. `ov vault set NAME` adds one. %s", movedHint)
			return nil
		}
		return printTable(cmd, listingRows(secrets))
	})
}

func listingRows(secrets vault.Secrets) [][]string {
	rows := [][]string{{"NAME", "SCOPE", "KIND", "UPDATED"}}
	if len(secrets.Envs()) > 0 {
		rows[0] = append(rows[0], "ENV")
	}
	for _, s := range secrets.Listings() {
		kind := "secret"
		if !s.Masked {
			kind = "setting"
		}
		row := []string{s.Name, s.Scope, kind, s.Updated.Local().Format(time.DateTime), cmp.Or(string(s.Env), "-")}
		rows = append(rows, row[:len(rows[0])])
	}
	return rows
}

func vaultRevealCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:        "reveal NAME",
		Short:      "Show a secret, on a terminal only",
		SuggestFor: []string{"get", "show", "cat"},
		Example:    "  ov vault reveal STRIPE_KEY",
		Args:       takes(1, "`ov vault list` shows the names."),
	}
	return layered(cmd, func(cmd *cobra.Command, args []string, store *vault.Store, layer vault.Layer) error {
		if err := needPerson(); err != nil {
			return err
		}
		secrets, err := store.Seen(layer)
		if err != nil {
			return err
		}
		secret, err := secrets.Find(args[0])
		if err == nil {
			say(cmd, "%s", secret.Value)
		}
		return withNotFoundHint(err)
	})
}

func keyPlace(store *vault.Store) string {
	if store.KeyStorage() == vault.InKeychain {
		return "the keychain"
	}
	return store.KeyFile()
}

func vaultStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Check the vault, and say where its key and files are",
		Example: "  ov vault status\n  ov vault status --json",
		Args:    takes(0, "It checks every vault."),
		RunE: func(cmd *cobra.Command, _ []string) error {
			store, project, err := openVault(false)
			if err != nil {
				return err
			}
			view, err := store.ViewFrom(project)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd, view)
			case view.Key == "":
				say(cmd, "There is no vault yet. `ov vault set NAME` sets it up.")
				return nil
			}
			return printTable(cmd, [][]string{
				{"Key", keyPlace(store)},
				{"Project", string(project)},
				{"Project vault", view.Project.File + " (" + countOf(view.Project.Secrets, "secret") + ")"},
				{"Global vault", view.Global.File + " (" + countOf(view.Global.Secrets, "secret") + ")"},
			})
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func vaultProjectsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "projects",
		Short:   "List the projects that have secrets, moved ones too",
		Example: "  ov vault projects",
		Args:    takes(0, "It lists every project."),
		RunE: func(cmd *cobra.Command, _ []string) error {
			store, _, err := openVault(true)
			if err != nil {
				return err
			}
			projects, err := store.Projects()
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd, projects)
			case len(projects) == 0:
				warn(cmd, "no project has secrets. `ov vault set NAME` adds one.")
				return nil
			}
			rows := [][]string{{"PROJECT", "SECRETS", "FOLDER"}}
			for _, p := range projects {
				folder := "present"
				if p.Missing {
					folder = "missing: run `ov vault attach` with this path in its new place"
				}
				rows = append(rows, []string{string(p.Project), strconv.Itoa(p.Secrets), folder})
			}
			return printTable(cmd, rows)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}
