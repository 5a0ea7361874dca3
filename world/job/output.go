package job

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// What one job may hand back.
const (
	MaxOutput = 256 << 10
	MaxFiles  = 256 << 20
)

// An Excerpt is a writer that keeps the start and the end of what it is given.
type Excerpt struct {
	Max        int
	head, tail []byte
	total      int
}

// Write takes all of p, and never fails.
func (e *Excerpt) Write(p []byte) (int, error) {
	half := e.Max / 2
	e.total += len(p)
	room := min(half-len(e.head), len(p))
	e.head = append(e.head, p[:room]...)
	e.tail = append(e.tail, p[room:]...)
	if len(e.tail) > e.Max {
		e.tail = e.tail[:copy(e.tail, e.tail[len(e.tail)-half:])]
	}
	return len(p), nil
}

// String joins the start and the end, and says how much was cut between them.
func (e *Excerpt) String() string {
	tail := e.tail[max(0, len(e.tail)-e.Max/2):]
	if cut := e.total - len(e.head) - len(tail); cut > 0 {
		return fmt.Sprintf("%s\n[… %d bytes cut …]\n%s", e.head, cut, tail)
	}
	return string(e.head) + string(tail)
}

// Shorten keeps the start and the end of text, about limit bytes in all.
func Shorten(text string, limit int) string {
	e := Excerpt{Max: limit}
	_, _ = e.Write([]byte(text))
	return e.String()
}

// withOut gives the job its [Out] folder, if it asks for one.
func withOut(j Job) (_ Job, dir string, err error) {
	words := slices.Concat(j.Command, j.Env)
	if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, Out) }) {
		return j, "", nil
	}
	if dir, err = os.MkdirTemp("", "recurve-out-"); err != nil {
		return j, "", err
	}
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, Out, dir)
	}
	n := len(j.Command)
	j.Command, j.Env, j.Write = words[:n:n], words[n:], append(slices.Clip(j.Write), dir)
	return j, dir, nil
}

// collect reads regular files only: a link or a pipe would be the job's way out of its sandbox.
func collect(dir string) map[string][]byte {
	entries, _ := os.ReadDir(dir)
	files, room := map[string][]byte{}, int64(MaxFiles)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || info.Size() > room {
			continue
		}
		if data, err := os.ReadFile(filepath.Join(dir, entry.Name())); err == nil {
			files[entry.Name()], room = data, room-info.Size()
		}
	}
	return files
}
