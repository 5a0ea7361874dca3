package job

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/system"
)

// A Login is one agent's own files. A job that has one sees those of no other agent.
type Login struct {
	Paths []string // shown to the job; its writes there are thrown away

	// Written holds, by file, a function that is given the job's own version of it soon after each write,
	// and last once the job is dead. It is called only for a file that the sandbox hides from checks.
	Written map[string]func(content []byte)

	writes map[string]string // for the folder of each such file, where the writes to it go
}

// loginPaths lists where coding agents keep their logins, by default and by the user's variables.
func loginPaths(home string) []string {
	var found []string
	for _, name := range logins {
		found = append(found, filepath.Join(home, name))
	}
	for _, moved := range [][2]string{{"CLAUDE_CONFIG_DIR"}, {"CODEX_HOME"}, {"GEMINI_CLI_HOME", ".gemini"}, {"XDG_DATA_HOME", "opencode"}} {
		if dir := filepath.Join(os.Getenv(moved[0]), moved[1]); filepath.IsAbs(dir) && !paths.Within(home, dir) && !slices.Contains(found, dir) {
			found = append(found, dir)
		}
	}
	return found
}

// seesLogin reports whether one of [loginPaths] is shown to the job.
func (j Job) seesLogin(name string) bool {
	real := resolve(name)
	return j.Logins || slices.ContainsFunc(j.Login.Paths, func(own string) bool { return own == name || real != "" && resolve(own) == real })
}

// loginMounts adds to a job's mounts those that hide the logins of others, and that show its own.
func (v view) loginMounts(j Job, all []mount) []mount {
	for _, m := range v.logins {
		if !j.seesLogin(m.at) && !paths.Within(m.at, j.Tree.At) { // the job has another tree there
			all = append(all, m)
		}
	}
	for _, name := range j.Login.Paths {
		if real := resolve(name); j.Login.writes[real] == "" && isFolder(real) {
			all = append(all, v.show(throwaway, name, all)...)
		}
	}
	for folder := range j.Login.writes {
		all = append(all, v.throwaway(folder, folder)...)
	}
	return all
}

// watchLogins arranges for the calls of Written. Call stop once the job is dead, also after an error.
func (v view) watchLogins(j *Job) (stop func(), err error) {
	var watchers sync.WaitGroup
	dead, writes := make(chan struct{}), map[string]string{}
	stop = func() {
		close(dead)
		watchers.Wait()
		for _, dir := range writes {
			removeWrites(dir)
		}
	}
	for file, written := range j.Login.Written {
		folder := resolve(filepath.Dir(file))
		if !j.seesLogin(folder) || !slices.ContainsFunc(v.logins, func(m mount) bool { return m.at == folder && m.mode == hidden }) {
			continue
		}
		if writes[folder] == "" {
			if writes[folder], err = newUpper(); err != nil {
				return stop, err
			}
		}
		copied := filepath.Join(writes[folder], "upper", filepath.Base(file))
		watchers.Go(func() { follow(copied, written, dead) })
	}
	j.Login.writes = writes
	return stop, nil
}

// follow does not wait for the end: the user's own sessions need the new login, and recurve may be killed.
func follow(name string, written func([]byte), dead <-chan struct{}) {
	var last []byte
	for alive := true; alive; {
		select {
		case <-time.After(time.Second):
		case <-dead:
			alive = false
		}
		if content := readPlain(name); len(content) > 0 && !bytes.Equal(content, last) {
			last = content
			written(content)
		}
	}
}

// readPlain reads the start of a regular file that a live job may swap for a link or a pipe.
func readPlain(name string) []byte {
	const most = 1 << 20
	file, err := system.OpenPlain(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := io.ReadAll(io.LimitReader(file, most))
	return content
}

// removeWrites also removes the folders that an overlay leaves unreadable.
func removeWrites(dir string) {
	_ = filepath.WalkDir(dir, func(name string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
