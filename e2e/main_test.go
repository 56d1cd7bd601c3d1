//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func hasAll(text string, parts ...string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

func hasAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// commandHook returns Claude Code's settings with one hook.
func commandHook(event, command string) harness.Input {
	group := harness.Input{"hooks": []harness.Input{{"type": "command", "command": command}}}
	return harness.Input{"hooks": harness.Input{event: []harness.Input{group}}}
}

// notebookOf returns a Jupyter notebook with one cell of code, whose id is "first".
func notebookOf(source string) harness.Input {
	cell := harness.Input{
		"cell_type": "code", "id": "first", "source": source, "metadata": harness.Input{}, "outputs": []any{},
	}
	return harness.Input{"nbformat": 4, "nbformat_minor": 5, "metadata": harness.Input{}, "cells": []any{cell}}
}
