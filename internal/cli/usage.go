package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// noArgs is [cobra.NoArgs], which would call a stray argument an unknown command.
func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no arguments, but got %q", cmd.CommandPath(), args[0])
	}
	return nil
}

// withTextLast puts behind "--" each argument that begins as a flag does but is a sentence, such as an item of a Markdown list.
func withTextLast(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil {
		return args
	}
	valued := map[string]bool{} // the flags that take a value, which may be anything
	for _, flags := range []*pflag.FlagSet{cmd.Flags(), root.PersistentFlags()} {
		flags.VisitAll(func(f *pflag.Flag) {
			valued["--"+f.Name], valued["-"+f.Shorthand] = f.NoOptDefVal == "", f.NoOptDefVal == "" && f.Shorthand != ""
		})
	}
	var before, text []string
	for ; len(args) > 0 && args[0] != "--"; args = args[1:] {
		name, _, _ := strings.Cut(args[0], "=")
		switch {
		case valued[args[0]] && len(args) > 1:
			before, args = append(before, args[:2]...), args[1:]
		case strings.HasPrefix(name, "-") && strings.ContainsFunc(name, unicode.IsSpace) && !valued[name[:2]]:
			text = append(text, args[0])
		default:
			before = append(before, args[0])
		}
	}
	if len(text) == 0 {
		return append(before, args...)
	}
	return slices.Concat(before, []string{"--"}, text, lo.Drop(args, 1))
}

// checkFlags refuses what no command can use. An empty value is most often an unset variable, and must not mean the default.
func (a *app) checkFlags(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if strings.TrimSpace(flag.Value.String()) == "" {
			err = fmt.Errorf("--%s is empty; give it a value, or leave it out", flag.Name)
		}
	})
	if info, statErr := os.Stat(a.dir); err == nil && (statErr != nil || !info.IsDir()) {
		err = fmt.Errorf("-C %s is not a folder", a.dir)
	}
	a.parsed = err == nil
	return err
}

// addBuiltins adds help and completion, made to fail on a topic or a shell that they do not know.
func addBuiltins(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, topic []string) error {
		_, _, err := root.Find(topic)
		return err
	}
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args = cobra.ArbitraryArgs
	completion.RunE = func(*cobra.Command, []string) error {
		shells := lo.Map(completion.Commands(), func(shell *cobra.Command, _ int) string { return shell.Name() })
		return fmt.Errorf("name one of these shells: %s", strings.Join(shells, ", "))
	}
}
