package runner

import (
	"strings"

	"github.com/recurve-go/recurve/internal/lazy"
)

var (
	dataFolder = lazy.Regexp(`(?i)(^|/)(testdata|test[-_]data|_?tests?|_*fixtures?_*|goldens?|_*snapshots?_*)/`)
	dataFile   = lazy.Regexp(`(?i)\.(golden|snap)(\.|$)`)
)

// IsTestData judges by the name alone. Go source in a folder such as tests/ is a package like any other.
func IsTestData(name string) bool {
	if strings.HasSuffix(name, ".go") {
		return strings.Contains("/"+name, "/testdata/")
	}
	return dataFolder().MatchString(name) || dataFile().MatchString(name)
}

// IsGolden reports whether a file is test data wherever it lies.
func IsGolden(name string) bool {
	return dataFile().MatchString(name) || strings.Contains("/"+name, "/testdata/")
}

// DataJudge is [IsTestData] for the many files of a sorted tree: it asks once for each folder.
func DataJudge() func(string) bool {
	var lastDir string
	var inData bool
	return func(name string) bool {
		if dir := name[:strings.LastIndexByte(name, '/')+1]; dir != lastDir {
			lastDir, inData = dir, dataFolder().MatchString(dir)
		}
		lower := strings.ToLower(name)
		return (inData || strings.Contains(lower, ".golden") || strings.Contains(lower, ".snap")) && IsTestData(name)
	}
}
