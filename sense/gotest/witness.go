package gotest

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/recurve-go/recurve/internal/cache"
)

// The witness is an example that recurve adds to every test binary. Examples
// run last, so its line proves that the process went through its tests and did
// not just print their verdicts and exit. The line holds a secret, and says
// whether the process had children, whose reads the testing package cannot log.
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
	_recurveSyscall "syscall"
	_recurveTesting "testing"
)

func %s(t *_recurveTesting.T) { t.Error("wrong result") }

func %s() {
	var children _recurveSyscall.Rusage
	_ = _recurveSyscall.Getrusage(_recurveSyscall.RUSAGE_CHILDREN, &children)
	line := "\x16%s%s"
	if children.Maxrss > 0 {
		line += " spawned"
	}
	if _recurveTesting.Short() {
		line += " short"
	}
	_, _ = _recurveSyscall.Write(1, []byte(line+"\n"))
	// Output:
}
`, strings.TrimSuffix(pkg, "_test"), canaryName(secret), witnessName, witnessMark, secret)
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
