// Command split is the go command's -toolexec for traced builds. It saves compiling and vetting the importers of a package
// whose function bodies alone have changed.
//
// The go command redoes a package if the archive of an import differs at all, though the compiler reads only its export data.
// So the archives that the go command gets hold nothing else, and their code is kept beside them until a link needs it.
// What is reused is still the go command's decision, from all that the compiler reads.
//
// The user's toolchain builds it, so it imports only the standard library.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

func main() { os.Exit(run(os.Args[1:], store(os.Getenv("GOCACHE")), os.Stdout)) }

// run stands in for one of the toolchain's programs, and returns its exit status.
func run(command []string, s store, output io.Writer) int {
	var err error
	switch tool := filepath.Base(command[0]); {
	case tool == "compile" && slices.ContainsFunc(command, isMark):
		err = compile(slices.DeleteFunc(command, isMark), s, output)
	case tool == "link" && value(command, "-importcfg") != "":
		err = link(command, s)
	default:
		err = call(command, output)
	}
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) && exit.Exited() {
		return exit.ExitCode()
	} else if err != nil {
		fmt.Fprintln(output, err)
		return 1
	}
	return 0
}

func call(command []string, output io.Writer) error {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = output, os.Stderr
	if output == io.Discard {
		cmd.Stderr = nil
	}
	return cmd.Run()
}

// value returns the argument after a flag.
func value(command []string, flag string) string {
	if i := slices.Index(command[:len(command)-1], flag); i >= 0 {
		return command[i+1]
	}
	return ""
}
