package job

import (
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
