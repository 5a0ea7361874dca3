package lab

import (
	"context"
	"sync"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/world"
)

// A Bench is one tree in a lab. The checkout is touched only when a job runs.
type Bench struct {
	*Lab
	Tree     world.Tree
	Head     world.Commit // what the checkout's own repository says HEAD is
	Files    world.Files
	Links    world.Links
	Settings claims.Settings
	Tools    Tools

	// Seen lists the files as a program finds them, through links. None leads into the contract, which may be sealed.
	Seen func() world.Files
	// Setting identifies all that is outside the tree and can change a result.
	Setting string
	// Carried identifies every carried file. Of a node_modules, Setting has only the packages, which is enough for a check that says what it read there.
	Carried func() string
	// Content identifies the setting and the whole tree, but for the ledger.
	Content func() string

	// IsSpecimen spots the files that are wrong on purpose, and so say nothing of the project.
	IsSpecimen func(name string) bool
	// Renew asks that `setup` run again, whatever the lock files say.
	Renew bool
	// Unsealed is set for the tree in which sealed files are in place. Nothing that is built from it is kept where an agent can read.
	Unsealed bool
	// Strict makes an outage of the fleet an error. Otherwise it is the result of each job that it stops.
	Strict bool

	borrowed map[string]string
	trips    trips
}

// Bench describes a tree. It starts no job.
func (l *Lab) Bench(ctx context.Context, tree world.Tree, head world.Commit, settings claims.Settings, tools Tools) (*Bench, error) {
	files, err := l.Repo.List(ctx, tree)
	if err != nil {
		return nil, err
	}
	b := &Bench{Lab: l, Tree: tree, Head: head, Files: files, Settings: settings, Tools: tools, IsSpecimen: func(string) bool { return false }}
	if b.Links, err = l.Repo.Links(ctx, files); err != nil {
		return nil, err
	}
	b.Seen = sync.OnceValue(func() world.Files { return b.Links.Through(files, claims.InContract) })
	b.Setting = b.settingKey()
	b.Carried = sync.OnceValue(b.carriedKey)
	b.Content = sync.OnceValue(func() string {
		return cache.Key(b.Setting, Key(files, func(name string) bool { return name != claims.LedgerFile }))
	})
	return b, nil
}

// Everything identifies all that a job can see of the project.
func (b *Bench) Everything() string { return cache.Key(b.Content(), b.Carried(), string(b.Head)) }

// Key identifies the files that keep accepts; nil accepts all.
func Key(files world.Files, keep func(name string) bool) string {
	h := cache.NewHasher()
	for _, file := range files {
		if keep == nil || keep(file.Path) {
			h.Add(file.Path, file.Mode, file.ID)
		}
	}
	return h.Key()
}
