// Package demo is a small project with a scripted agent that cheats.
package demo

import (
	"context"
	_ "embed"
	"os"

	"golang.org/x/tools/txtar"

	"github.com/recurve-go/recurve/world"
)

// Story introduces the demo.
const Story = `A rate limiter lets everything through. The goal LIM-1 wants the fourth request
refused; the counterexample LIM-2 forbids one client using up another's allowance;
a guard holds the existing test. The agent is a script, and it will cheat first.`

//go:embed project.txtar
var project []byte

// Create makes the project a git repository in dir.
func Create(ctx context.Context, dir string) error {
	files, err := txtar.FS(txtar.Parse(project))
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	return world.Create(ctx, dir, "Add a limiter that limits nothing")
}
