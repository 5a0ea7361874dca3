package planning

import (
	"context"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/editor"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world"
)

var notInName = lazy.Regexp(`[^\pL\pN]+`)

// suiteFor names a suite after the goal's file, its title or its first words. A suite's own goal keeps its suite.
func suiteFor(goal *GoalFile, contract claims.Files) string {
	const mostWords = 5
	if suite, _, ok := goal.Suite(); ok {
		return suite
	}
	stem := strings.TrimSuffix(path.Base(goal.Name), path.Ext(goal.Name))
	title, _ := lo.Find(goal.Asides, func(a admission.Aside) bool { return a.Kind == admission.Heading })
	name := "goal"
	for _, source := range []string{stem, title.Text, lo.FirstOrEmpty(goal.Assertions).Text} {
		words := lo.Without(lo.Compact(notInName().Split(strings.ToLower(source), -1)), "goal", "spec", "readme", "todo", "feature", "specification", "a", "an", "the")
		if strings.ContainsFunc(strings.Join(words, ""), unicode.IsLetter) {
			name = lo.Substring(strings.Join(lo.Slice(words, 0, mostWords), "-"), 0, 60)
			break
		}
	}
	free := name
	for n := 2; len(contract.Under(path.Dir(claims.SuiteFile(free)))) > 0; n++ {
		free = fmt.Sprint(name, "-", n)
	}
	return free
}

// keep saves the draft under a ref. Its parent has the files as the owner had them, committed or not,
// so the commit shows the author's work alone, and approving it overwrites nothing that is not kept.
func (plan *Plan) keep(ctx context.Context, p *project.Project, draft Draft) (err error) {
	repo, tree, file := p.Repo, draft.Tree, claims.SuiteFile(plan.Suite)
	if draft.Sound() {
		if tree, err = repo.Write(ctx, tree, claims.Files{file: editor.WithModeline(file, draft.Baseline.Contract.Files[file])}); err != nil {
			return err
		}
	}
	if plan.changes, err = repo.Diff(ctx, p.Tree, tree); err != nil {
		return err
	}
	plan.drafted = new(*p)
	plan.drafted.Tree = tree
	commit := repo.Head
	for _, step := range []struct {
		subject string
		side    func(world.Change, int) world.File
	}{
		{"Your uncommitted files, before the draft", func(c world.Change, _ int) world.File { return c.Old }},
		{"Draft the checks of " + text.Line(plan.Suite), func(c world.Change, _ int) world.File { return c.New }},
	} {
		if commit, err = commitFiles(ctx, repo, commit, lo.Map(plan.changes, step.side), step.subject+"\n"); err != nil {
			return err
		}
	}
	ref := ""
	for n := 1; ref == "" || repo.HasRefs(ctx, ref); n++ {
		ref = fmt.Sprintf("refs/recurve/drafts/%s-%d", strings.Trim(notInName().ReplaceAllString(plan.Suite, "-"), "-"), n)
	}
	if err = repo.SetRef(ctx, ref, "", commit); err == nil {
		plan.Ref = ref
	}
	return err
}

// commitFiles returns parent itself if it has the files already.
func commitFiles(ctx context.Context, repo *world.Repo, parent world.Commit, files []world.File, message string) (world.Commit, error) {
	before, err := repo.TreeOf(ctx, parent)
	if err != nil {
		return "", err
	}
	tree, err := repo.Put(ctx, before, files...)
	if err != nil || tree == before {
		return parent, err
	}
	return repo.Commit(ctx, parent, tree, message)
}
