package job

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"
)

// A Login is one agent's own files. A job that has one sees those of no other agent.
type Login struct {
	Paths []string // shown to the job; its writes there are thrown away

	// Written is given the job's own version of File soon after each write, and last
	// once the job is dead. It is called only for a file that the sandbox hides from checks.
	File    string
	Written func(content []byte)

	folder, writes string // File's folder, and where the writes to it go
}

// loginPaths lists where coding agents keep their logins, by default and by the user's variables.
func loginPaths(home string) []string {
	var paths []string
	for _, name := range logins {
		paths = append(paths, filepath.Join(home, name))
	}
	for _, moved := range [][2]string{{"CLAUDE_CONFIG_DIR"}, {"CODEX_HOME"}, {"GEMINI_CLI_HOME", ".gemini"}, {"XDG_DATA_HOME", "opencode"}} {
		if dir := filepath.Join(os.Getenv(moved[0]), moved[1]); filepath.IsAbs(dir) && !within(home, dir) && !slices.Contains(paths, dir) {
			paths = append(paths, dir)
		}
	}
	return paths
}

// seesLogin reports whether one of [loginPaths] is shown to the job.
func (j Job) seesLogin(name string) bool {
	real := resolve(name)
	return j.Logins || slices.ContainsFunc(j.Login.Paths, func(own string) bool { return own == name || real != "" && resolve(own) == real })
}

// loginMounts adds to a job's mounts those that hide the logins of others, and that show its own.
func (v view) loginMounts(j Job, all []mount) []mount {
	for _, m := range v.logins {
		if !j.seesLogin(m.at) && !within(m.at, j.Tree.At) { // the job has another tree there
			all = append(all, m)
		}
	}
	for _, name := range j.Login.Paths {
		if real := resolve(name); real != j.Login.folder && isFolder(real) {
			all = append(all, v.show(throwaway, name, all)...)
		}
	}
	if j.Login.folder != "" {
		all = append(all, v.throwaway(j.Login.folder, j.Login.folder)...)
	}
	return all
}

// watchLogin arranges for the calls of Written. Call stop once the job is dead.
func (v view) watchLogin(l *Login) (stop func(), err error) {
	folder := resolve(filepath.Dir(l.File))
	if l.Written == nil || !slices.ContainsFunc(v.logins, func(m mount) bool { return m.at == folder }) {
		return func() {}, nil
	}
	if l.writes, err = newUpper(); err != nil {
		return nil, err
	}
	l.folder = folder
	var last []byte
	look := func() {
		if content := readPlain(filepath.Join(l.writes, "upper", filepath.Base(l.File))); len(content) > 0 && !bytes.Equal(content, last) {
			last = content
			l.Written(content)
		}
	}
	// Not only at the end: the user's own sessions need the new login, and recurve may be killed.
	done, ticks := make(chan struct{}), time.NewTicker(time.Second)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for {
			select {
			case <-ticks.C:
				look()
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		watcher.Wait()
		look()
		removeWrites(l.writes)
	}, nil
}

// readPlain reads the start of a regular file that a live job may swap for a link or a pipe.
func readPlain(name string) []byte {
	const most = 1 << 20
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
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
