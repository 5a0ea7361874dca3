package planning

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/goals"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/project"
)

// A GoalFile is a goal, and the place where answers to it are kept. It needs no repository.
type GoalFile struct {
	*admission.Goal
	Name  string // as the owner would write it; empty until a sentence or stdin is saved
	Saved bool   // it has been written

	dir  string
	disk []byte // what the file held when it was last read or written
}

// ReadGoal reads a file, stdin for "-", or else the argument itself. Names are from dir.
func ReadGoal(dir, arg string, stdin io.Reader) (*GoalFile, error) {
	f, label := &GoalFile{dir: dir}, arg
	var source io.Reader
	switch info, err := os.Stat(f.path(arg)); {
	case strings.TrimSpace(arg) == "":
		return nil, project.Usagef("the goal is empty; name a file, or give a sentence in quotes")
	case arg == "-":
		source, label = stdin, "stdin"
	case err == nil:
		file, err := os.Open(f.path(arg))
		if err != nil {
			return nil, project.Usagef("%w", err)
		}
		defer file.Close()
		source, f.Name = file, lo.Ternary(info.Mode().IsRegular(), arg, "")
	case namesFile(arg):
		return nil, project.Usagef("cannot read the goal %s: %w; correct the name or, if it is the goal itself, pass it on stdin with -", arg, errors.Unwrap(err))
	default:
		source, label = strings.NewReader(arg+"\n"), "the goal"
	}
	var err error
	if f.disk, err = io.ReadAll(io.LimitReader(source, admission.MaxGoalSize+1)); err != nil {
		return nil, project.Usagef("%w", err)
	}
	if f.Goal, err = admission.Parse(f.disk); err != nil {
		return nil, goals.InFile(label, err)
	}
	return f, nil
}

var (
	// One word, unless it is of a script that has no spaces.
	oneWord   = lazy.Regexp(`^[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+$`)
	document  = lazy.Regexp(`(?i)\.(?:md|markdown|mdx|te?xt|rst|adoc|feature)$`)
	pathFirst = lazy.Regexp(`^\S*[/\\]`)
	linkWord  = lazy.Regexp(` (?:an?|the|to|in|into|from|is|are|as|must|should) `)
)

// namesFile tells a mistyped name, which may have spaces, from a sentence, which may end in a name.
func namesFile(arg string) bool {
	return oneWord().MatchString(arg) || document().MatchString(arg) && (pathFirst().MatchString(arg) || !linkWord().MatchString(arg))
}

func (f *GoalFile) path(name string) string {
	return lo.Ternary(filepath.IsAbs(name), name, filepath.Join(f.dir, name))
}

// Save writes an amended goal into its file. One that has no file, or whose file
// has been edited meanwhile or cannot be written, goes to a new one, so that nobody's words are lost.
func (f *GoalFile) Save(goal *admission.Goal) error {
	data := goal.Bytes()
	if f.Name == "" || f.replace(data) != nil {
		if err := f.create(data); err != nil {
			return fmt.Errorf("cannot save the answers: %w", err)
		}
	}
	f.Goal, f.disk, f.Saved = goal, data, true
	return nil
}

func (f *GoalFile) replace(data []byte) error {
	target, err := filepath.EvalSymlinks(f.path(f.Name))
	if err != nil {
		return err
	}
	if now, err := os.ReadFile(target); err != nil || !bytes.Equal(now, f.disk) {
		return errors.New("it has changed")
	}
	return maybe.WriteFile(target, data, 0o644)
}

// create takes the first free name of goal.md, goal-2.md and so on.
func (f *GoalFile) create(data []byte) error {
	for n := 1; ; n++ {
		name := lo.Ternary(n == 1, "goal.md", fmt.Sprintf("goal-%d.md", n))
		file, err := os.OpenFile(f.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return err
		}
		_, err = file.Write(data)
		f.Name = name
		return errors.Join(err, file.Close())
	}
}

// Answer writes the replies of an answers file into the goal.
func (f *GoalFile) Answer(name string) error {
	data, err := os.ReadFile(f.path(name))
	if err != nil {
		return project.Usagef("%w", err)
	}
	replies, err := f.Replies(data)
	if err != nil {
		return goals.InFile(name, err)
	}
	amended, err := f.Amend(replies)
	if err != nil || bytes.Equal(amended.Bytes(), f.Bytes()) {
		return goals.InFile(lo.CoalesceOrEmpty(f.Name, "the goal"), err)
	}
	return f.Save(amended)
}

// Suite names the suite whose goal.md this is, with the root of its repository.
func (f *GoalFile) Suite() (suite, root string, ok bool) {
	name, err := filepath.Abs(f.path(f.Name))
	suite = filepath.Base(filepath.Dir(name))
	root, ok = strings.CutSuffix(filepath.ToSlash(name), "/"+claims.GoalFile(suite))
	return suite, root, ok && err == nil
}
