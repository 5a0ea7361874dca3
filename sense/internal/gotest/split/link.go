package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A store is the build cache. Code is named there as the go command's own outputs are, so it is trimmed and cleaned with them.
type store string

// path is where the code goes of the archive with this build id, whose first half stands for all the compiler's inputs.
func (s store) path(buildID string) string {
	action, _, _ := strings.Cut(buildID, "/")
	name := fmt.Sprintf("%x-d", sha256.Sum256([]byte("recurve code "+action)))
	return filepath.Join(string(s), name[:2], name)
}

// link points the linker at the code of each package that was split.
func link(command []string, s store) error {
	name := value(command, "-importcfg")
	config, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	var archives []string
	lines := strings.Split(string(config), "\n")
	for i, line := range lines {
		entry, archive, _ := strings.Cut(line, "=")
		_, id, split := strings.Cut(soleMember(archive), "\nbuild id \"")
		if !split || !strings.HasPrefix(entry, "packagefile ") {
			continue
		}
		code := s.path(id)
		lines[i], archives = entry+"="+code, append(archives, archive)
		_ = os.Chtimes(code, time.Time{}, time.Now()) // or the go command would take it for unused
	}
	if err := os.WriteFile(name, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		return err
	}
	if call(command, io.Discard) == nil {
		return nil
	}
	// The linker does not say whose code is lost or damaged. If the source is at fault, a build without this program will say so.
	for _, archive := range archives {
		_ = os.Remove(archive) // so that a later build compiles the package again
	}
	return fmt.Errorf("%s: the code in the build cache does not link", os.Args[0])
}

// soleMember returns how an archive's member starts, if it has just one, and all of it.
func soleMember(archive string) string {
	const sizeFrom, sizeTo, start = 56, 66, 68 // in the format of ar
	file, err := os.Open(archive)
	if err != nil {
		return ""
	}
	defer file.Close()
	head := make([]byte, 1024)
	_, _ = file.Read(head)
	size, _ := strconv.ParseInt(strings.TrimSpace(string(head[sizeFrom:sizeTo])), 10, 64)
	if end, _ := file.Seek(0, io.SeekEnd); end != start+size+size%2 {
		return ""
	}
	return string(head[start:])
}
