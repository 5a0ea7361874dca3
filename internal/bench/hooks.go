package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"
)

func (b *bench) hooksCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "hooks", Short: "Time what the hooks add to a commit, a prompt and an edit", Args: cobra.NoArgs}
	files := cmd.Flags().Int("files", 500, "the size of the small repository; the other is ten times as large")
	cmd.Run = func(*cobra.Command, []string) {
		bin := filepath.Join(b.work, "bin")
		lo.Must0(os.Mkdir(bin, 0o755))
		lo.Must0(os.Symlink(lo.Must(filepath.Abs(b.recurve)), filepath.Join(bin, "recurve")))
		lo.Must0(os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")))
		lo.Must0(os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)) // or the hooks could go to the user's core.hooksPath
		b.hooks(*files)
		b.hooks(*files * 10)
	}
	return cmd
}

// hooks generates Go packages of nine files and a test file. A commit changes three of the files.
func (b *bench) hooks(files int) {
	const rounds, perPackage = 15, 10
	repo := b.newRepository(fmt.Sprint("hooks", files))
	source := func(file, version int) string {
		return "package p\n" + strings.Join(lo.Times(30, func(i int) string {
			return fmt.Sprintf("\nfunc f%dx%d(n int) int {\n\treturn n + %d\n}\n", file, i, version)
		}), "")
	}
	repo.write("go.mod", "module example.com/hooks\n\ngo 1.24\n")
	for i := range files {
		if i%perPackage == 0 {
			repo.write(fmt.Sprintf("p%d/p_test.go", i/perPackage), "package p\n\nimport \"testing\"\n\nfunc TestOld(t *testing.T) { t.Log(1) }\n")
		} else {
			repo.write(fmt.Sprintf("p%d/f%d.go", i/perPackage, i), source(i, 0))
		}
	}
	repo.contract(everyTest)
	repo.commit()
	repo.must(b.recurve, "hook", "install", "git")
	version := 0
	commit := func(flags ...string) time.Duration {
		version++
		for file := 1; file <= 3; file++ {
			repo.write(fmt.Sprintf("p0/f%d.go", file), source(file, version))
		}
		return repo.must(append([]string{"git", "-c", "gc.auto=0", "commit", "--quiet", "--all", "--message=bench"}, flags...)...).took
	}
	show := func(what string, took time.Duration) {
		fmt.Printf("%6d files: %-32s %5d ms\n", files, what, took.Milliseconds())
	}
	show("pre-commit, added to a commit", medianOf(rounds, func() time.Duration { return commit() - commit("--no-verify") }))
	send := func(moment, input, want string) func() time.Duration {
		return func() time.Duration {
			cmd, start := repo.command(b.recurve, "hook", moment, "claude"), time.Now()
			cmd.Stdin = strings.NewReader(`{"session_id": "bench", "tool_input": {` + input + `}}`)
			out := string(lo.Must(cmd.Output()))
			lo.Must0(strings.Contains(out, want) && (out == "") == (want == ""), out)
			return time.Since(start)
		}
	}
	code := send("pre-edit", `"file_path": "p0/f1.go", "content": "package p"`, "")
	show("prompt", medianOf(rounds, send("prompt", "", "")))
	show("pre-edit, the first of all", code())
	show("pre-edit, code", medianOf(rounds, code))
	show("pre-edit, a new file", medianOf(rounds, send("pre-edit", `"file_path": "p0/new.go", "content": "package p"`, "")))
	show("pre-edit, a test, refused", medianOf(rounds, send("pre-edit", `"file_path": "p0/p_test.go", "old_string": "Log(1)", "new_string": "Skip()"`, "deny")))
}
