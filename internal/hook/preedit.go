package hook

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/hook/protocol"
	"github.com/recurve-go/recurve/internal/pin"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/internal/verify"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// beforeEdit turns away a write that the boundary would refuse later. It is only an early word: the stop hook judges.
func beforeEdit(ctx context.Context, o project.Options, repo *world.Repo, event protocol.Event) (protocol.Answer, error) {
	writes, fresh := intended(repo.Root, event)
	names := slices.Sorted(slices.Values(lo.Keys(writes)))
	if name, ok := lo.Find(names, claims.InContract); ok || len(names) == 0 {
		return refuseEdit(lo.Ternary(ok, []world.Crossing{{Path: name, Why: verify.InContract}}, nil)), nil
	}
	d, err := pin.ReadDesk(repo)
	if err != nil {
		return protocol.Answer{}, err
	}
	t, base, err := pin.TurnOf(ctx, repo, d, event.Session)
	if err != nil {
		return protocol.Answer{}, err
	}
	if known := readSurface(repo); known.Base == base && known.leaves(ctx, repo, lo.PickByKeys(writes, fresh)) {
		if crossings, sure := known.judge(ctx, o, repo, t.Start, writes); sure {
			return refuseEdit(crossings), nil
		}
	}
	crossings, err := with(ctx, o, func(p *project.Project) ([]world.Crossing, error) { return wouldCross(ctx, p, base, t.Start, writes) })
	return refuseEdit(crossings), err
}

func refuseEdit(crossings []world.Crossing) protocol.Answer {
	if len(crossings) == 0 {
		return protocol.Answer{}
	}
	return protocol.Answer{Refusal: "recurve: " + text.Line(crossings[0].String()) + ". Change the code instead. " + verify.WayOut}
}

// intended gives the next content of each file of the repository that is written, or nil; and those that are new.
func intended(root string, event protocol.Event) (writes map[string][]byte, fresh []string) {
	writes = map[string][]byte{}
	for _, edit := range event.Edits {
		file := resolve(event.Dir, edit.Path)
		name, err := filepath.Rel(root, file)
		if err != nil || !filepath.IsLocal(name) || strings.HasPrefix(name+"/", ".git/") {
			continue
		}
		old, _ := os.ReadFile(resolve(event.Dir, edit.From))
		content, known := edit.Apply(string(old))
		name = filepath.ToSlash(name)
		if _, err := os.Stat(file); err != nil {
			fresh = append(fresh, name)
		}
		writes[name] = lo.Ternary(known, []byte(content), nil)
	}
	return writes, fresh
}

// resolve follows the links of a path whose end may not exist yet.
func resolve(dir, name string) string {
	if !filepath.IsAbs(name) {
		name, _ = filepath.Abs(filepath.Join(dir, name))
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil || name == filepath.Dir(name) {
		return resolved
	}
	return filepath.Join(resolve(dir, filepath.Dir(name)), filepath.Base(name))
}

// wouldCross also tries the writes on the tree that the turn found, in which the owner may have edited the same test.
func wouldCross(ctx context.Context, p *project.Project, base world.Commit, found world.Tree, writes map[string][]byte) (crossings []world.Crossing, err error) {
	req := sense.Request{Head: base}
	if req.Tree, err = p.Repo.TreeOf(ctx, base); err != nil {
		return nil, err
	}
	if req.Contract, err = sense.LoadContract(ctx, p.Repo, req.Tree); err != nil {
		if req.Contract, err = p.Contract(ctx); err != nil { // it is not committed yet
			return nil, err
		}
	}
	if err := noteSurface(ctx, p, req); err != nil {
		return nil, err
	}
	exemptions, err := p.Exemptions()
	if err != nil {
		return nil, err
	}
	kept := lo.PickBy(writes, func(_ string, content []byte) bool { return content != nil })
	gone := lo.Map(lo.Without(lo.Keys(writes), lo.Keys(kept)...), func(name string, _ int) world.File { return world.File{Path: name} })
	for _, req.Tree = range lo.Uniq(lo.Compact([]world.Tree{req.Tree, found})) {
		next, err := p.Repo.Write(ctx, req.Tree, kept)
		if err == nil {
			next, err = p.Repo.Put(ctx, next, gone...)
		}
		if err != nil {
			return nil, err
		}
		all, err := p.Crossings(ctx, req, next, exemptions)
		if crossings = lo.Filter(all, func(c world.Crossing, _ int) bool { return c.Rule == world.RuleBoundary }); err != nil || len(crossings) == 0 {
			return nil, err
		}
	}
	return crossings, nil
}
