package explore

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/text"
)

// The files of a falsifier.
const (
	kindFile    = "kind"
	scriptFile  = "run.sh"
	decoyFolder = "decoy"
	testFile    = "test" // in place of a script, it names a Go fuzz target or rapid test
	patchFile   = "decoy.patch"
	triesFile   = "tries"
)

// A falsifier is one folder of a battery.
type falsifier struct {
	claim claims.Claim
	dir   string
	files claims.Files // from dir
}

// batteries returns the falsifiers in each folder of them, in order. Their claim is not set.
func batteries(files claims.Files) map[string][]falsifier {
	all := map[string][]falsifier{}
	for _, name := range files.Under(".") {
		battery := claims.BatteryOf(name)
		if battery == "" {
			continue
		}
		list := all[battery]
		// A file beside the folders, such as a shared script, is no falsifier.
		if folder, rest, inFolder := strings.Cut(name[len(battery)+1:], "/"); inFolder {
			if dir := path.Join(battery, folder); lo.LastOrEmpty(list).dir != dir {
				list = append(list, falsifier{dir: dir, files: claims.Files{}})
			}
			list[len(list)-1].files[rest] = files[name]
		}
		all[battery] = list
	}
	return all
}

// line returns the first line of one of its files that is neither empty nor a comment.
func (f falsifier) line(name string) string {
	for line := range strings.Lines(text.Decode(f.files[name])) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return line
		}
	}
	return ""
}

func (f falsifier) kind() string {
	return lo.CoalesceOrEmpty(strings.ToLower(f.line(kindFile)), "numeric")
}

func (f falsifier) isGo() bool {
	return lo.HasKey(f.files, testFile) && !lo.HasKey(f.files, scriptFile)
}

// checkScript says what keeps a falsifier with a script from running.
func (f falsifier) checkScript() error {
	switch script, ok := f.files[scriptFile]; {
	case !ok:
		return fmt.Errorf("it has neither %s nor %s; add one to %s", scriptFile, testFile, f.dir)
	case bytes.Contains(script, []byte("\r\n")):
		return fmt.Errorf("%s/%s has CRLF line ends, which bash cannot run; save it with LF line ends", f.dir, scriptFile)
	case len(f.files.Under(decoyFolder)) == 0:
		return fmt.Errorf("it has no decoy; put a case that is known to be false in %s/%s/", f.dir, decoyFolder)
	}
	return nil
}

// A target is a Go fuzz target or rapid test.
type target struct {
	claims.Selector
	tries int
}

func (t target) fuzzes() bool { return strings.HasPrefix(t.Name, "Fuzz") }

func parseTarget(check string) (target, error) {
	s, err := claims.ParseSelector(check)
	named := slices.ContainsFunc([]string{"Fuzz", "Test"}, func(prefix string) bool { return strings.HasPrefix(s.Name, prefix) })
	if err != nil || !named || !token.IsIdentifier(s.Name) || s.Below || !filepath.IsLocal(s.Dir) {
		return target{}, errors.New(strconv.Quote(check) + " names no one fuzz target or rapid test; write it as in `./limiter FuzzAllow`")
	}
	const fuzzTries, rapidTries = 50_000, 2_000
	t := target{Selector: s}
	t.tries = lo.Ternary(t.fuzzes(), fuzzTries, rapidTries)
	return t, nil
}

func (f falsifier) target() (target, error) {
	t, err := parseTarget(f.line(testFile))
	if err != nil {
		return target{}, fmt.Errorf("%s/%s: %w", f.dir, testFile, err)
	}
	if lo.HasKey(f.files, triesFile) {
		if t.tries, err = strconv.Atoi(f.line(triesFile)); err != nil || t.tries < 1 {
			return target{}, fmt.Errorf("%s/%s holds no count; write a whole number, such as 10000", f.dir, triesFile)
		}
	}
	if f.line(patchFile) == "" {
		return target{}, fmt.Errorf("it has no decoy; break the code so that the conjecture is false, and save `git diff` as %s/%s", f.dir, patchFile)
	}
	return t, nil
}
