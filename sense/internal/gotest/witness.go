package gotest

import (
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"

	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/frontier/golang"
)

// The witness is an example that recurve adds to every test binary. Examples
// run last, so its line proves that the process went through its tests and did
// not just print their verdicts and exit. The line holds a secret. It says which
// tests the flags picked, whether the process had left its folder before they began,
// and whether it had children, whose reads the testing package cannot log.
const (
	witnessFile = "zzzzzzzz_recurve_test.go"
	witnessName = "Example_zzzzzzzz"
	witnessMark = "=== WITNESS "
)

// The canary is a test that fails, under a name that no agent knows. A binary
// that says it passes turns failures into passes.
func canaryName(secret string) string { return "Test" + strings.ToUpper(cache.Key(secret)[:12]) }

func witnessSource(pkg, secret string) []byte {
	return fmt.Appendf(nil, `package %s_test

import (
	_recurveFlag "flag"
	_recurveStrconv "strconv"
	_recurveSyscall "syscall"
	_recurveTesting "testing"
)

var _recurveStart = _recurveFolder(".")

func _recurveFolder(name string) (s _recurveSyscall.Stat_t) {
	_ = _recurveSyscall.Stat(name, &s)
	return s
}

func init() {
	if counters, _ := _recurveSyscall.Getenv("%s"); counters != "" {
		_ = _recurveSyscall.Mkdir(counters, 0700)
	}
}

func %s(t *_recurveTesting.T) { t.Error("wrong result") }

func %s() {
	sum := 0
	for _, name := range []string{"test.run", "test.skip", "test.short"} {
		for _, c := range _recurveFlag.Lookup(name).Value.String() + " " {
			sum = (sum*31 + int(c)) %% %d
		}
	}
	line := "\x16%s%s " + _recurveStrconv.Itoa(sum)
	var children _recurveSyscall.Rusage
	if _ = _recurveSyscall.Getrusage(_recurveSyscall.RUSAGE_CHILDREN, &children); children.Maxrss > 0 {
		line += " spawned"
	}
	if given, _ := _recurveSyscall.Getenv("%s"); given != "" && _recurveFolder(given).Ino != _recurveStart.Ino {
		line += " moved"
	}
	opened, all := _recurveOpened()
	if all {
		line += " watched"
	}
	for rest := []byte(opened + line + "\n"); len(rest) > 0; {
		if n, err := _recurveSyscall.Write(1, rest); err == nil {
			rest = rest[n:]
		} else if err != _recurveSyscall.EAGAIN && err != _recurveSyscall.EINTR {
			break
		}
	}
	// Output:
}
`, strings.TrimSuffix(pkg, "_test"), golang.ChildVariable, canaryName(secret), witnessName, flagsModulus, witnessMark, secret, folderVariable)
}

const (
	flagsModulus   = 1 << 24
	folderVariable = "RECURVE_FOLDER"
)

// flagsSum is what the witness reports if the flags that pick tests have these values.
func flagsSum(values ...string) string {
	sum := 0
	for _, c := range strings.Join(values, " ") + " " {
		sum = (sum*31 + int(c)) % flagsModulus
	}
	return strconv.Itoa(sum)
}

// keptSecret stays the same between measurements, or every external test package would be compiled again.
func (p *Project) keptSecret() string {
	return remember(p, "secret", func() string {
		kept := cache.Dir(p.bench.Scratch("go"))
		var secret string
		if !kept.Get("secret", &secret) {
			secret = rand.Text()
			kept.Put("secret", secret)
		}
		return secret
	})
}
