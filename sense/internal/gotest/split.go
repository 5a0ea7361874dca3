package gotest

import (
	"bytes"
	"embed"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/cache"
)

//go:embed split/main.go split/compile.go split/steady.go split/link.go
var splitFiles embed.FS

// splitSource is the program in split/ as a module, with its key.
var splitSource = sync.OnceValues(func() (overlay, string) {
	files, h := overlay{"go.mod": []byte("module split\n\ngo 1.22\n")}, cache.NewHasher()
	for _, name := range lo.Must(fs.Glob(splitFiles, "split/*")) {
		source := lo.Must(splitFiles.ReadFile(name))
		files[filepath.Base(name)] = source
		h.Add(string(source))
	}
	return files, h.Key()
})

// splits reports whether the traced build of these packages goes through split/. Where bodies are inlined, they are part of the export data.
// Func.FileLine can ask for a function's own first line, which the padding hides.
func (p *Project) splits(packages []*Package) bool {
	return linkOthers(packages) && p.quickly(packages) != "" && !p.splitFailed.Load() && !strings.Contains(p.toolchain.GOFLAGS, "-toolexec") &&
		!p.anyNames(packages, ".FileLine")
}

// splitFlags returns a flag for the go command, and one for the compiler of each package to split.
func (p *Project) splitFlags() (goFlag, compilerFlag string) {
	_, key := splitSource()
	return "-toolexec=" + strconv.Quote(p.splitProgram()), "-recurve-split=" + key
}

// splitProgram is in the build cache, which only compile jobs write, under a name that the go command trims.
func (p *Project) splitProgram() string {
	_, key := splitSource()
	name := cache.Key(key, p.bench.Tools.ID)
	return filepath.Join(p.toolchain.GOCACHE, name[:2], name+"-d")
}

// withSplit returns a wrapper that builds the program if it is missing or damaged. That is no job of its own, since a sealed job's cache does not outlive it.
func (p *Project) withSplit(dir string) (wrapper []string, err error) {
	const script = `tool=$1; shift
[ "$("$tool" echo works 2>&1)" = works ] 2>/dev/null || (cd "$0" && GOFLAGS=-buildvcs=false GOWORK=off "$1" build -o split . && new=$(mktemp "$tool.XXXXXX") && cp -p split "$new" && mv "$new" "$tool")
touch -c "$tool"; exec "$@"`
	files, _ := splitSource()
	dir = filepath.Join(dir, "split")
	return []string{"/bin/sh", "-c", script, dir, p.splitProgram()}, files.layOut(dir)
}

// giveUpSplit reports whether a build names the program as what failed, as it does when the cache is damaged. Later builds then do without.
func (p *Project) giveUpSplit(output []byte) bool {
	failed := bytes.Contains(output, []byte(filepath.Base(p.splitProgram())))
	if failed {
		p.splitFailed.Store(true)
	}
	return failed
}
