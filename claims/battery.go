package claims

import (
	"maps"
	"path"
	"strings"
)

const trapSuffix, batterySuffix = ".trap", ".falsifiers"

// BatteryDir is the folder of the claim's falsifiers: beside its probe or, with no probe, named after its id.
func (c Claim) BatteryDir() string {
	if c.Probe == "" {
		return c.Path(path.Join("probes", c.ID+batterySuffix))
	}
	return strings.TrimSuffix(c.Path(c.Probe), path.Ext(c.Probe)) + batterySuffix
}

// BatteryOf returns the folder of falsifiers that holds a file of the contract, or "".
func BatteryOf(name string) string {
	if IsRecorded(name) || strings.HasPrefix(name, SealedDir+"/") {
		return ""
	}
	dir := ""
	for part := range strings.SplitSeq(path.Dir(name), "/") {
		isSuite := dir == SuitesDir
		switch dir = path.Join(dir, part); {
		case isSuite:
		case strings.HasSuffix(part, trapSuffix): // a fixture may hold any name
			return ""
		case strings.HasSuffix(part, batterySuffix):
			return dir
		}
	}
	return ""
}

// WithoutBatteries returns the files that checks can see.
func (f Files) WithoutBatteries() Files {
	seen := maps.Clone(f)
	maps.DeleteFunc(seen, func(name string, _ []byte) bool { return BatteryOf(name) != "" })
	return seen
}
