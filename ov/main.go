// The process is too short-lived to follow a changing CPU limit, or to need its mappings named.
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0

// Command ov makes coding agents safe to leave alone.
package main

import (
	"os"

	"github.com/ov-guard/ov/ov/internal/cli"
	"github.com/ov-guard/ov/ov/internal/early"
	"github.com/ov-guard/ov/ov/internal/review"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// main gets no hook call but the reviewer's: package early has answered any other.
func main() {
	switch args := os.Args[1:]; {
	case !hookcmd.Is(args):
		os.Exit(cli.Main(args))
	case early.WantsHelp(args):
		os.Exit(cli.Main([]string{"hook", "--help"}))
	default:
		os.Exit(early.Hook(args, review.Answer))
	}
}
