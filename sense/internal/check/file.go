package check

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

// File judges the files that a check's path matches. contents is needed only if the check reads them.
func File(c claims.FileCheck, names []string, contents map[string][]byte) Verdict {
	switch {
	case c.Absent() && len(names) > 0:
		return Unmet.Saying("%s must not exist; delete %s", c.Path, text.List(names, 3))
	case c.Absent():
		return Met.Saying("no file matches %s", c.Path)
	case len(names) == 0: // or deleting a file would rid it of every pattern
		return Unmet.Saying("no file matches %s; add one that git does not ignore", c.Path)
	case !c.ReadsContent():
		return Met.Saying("%s exists", text.List(names, 3))
	}
	has, lacks := byLine(c.Has), byLine(c.Lacks)
	var faults []string
	for _, name := range names {
		if isPointer(contents[name]) {
			return Unknown.Saying("%s is kept in Git LFS, so git does not have its content; check it with `run`", name)
		}
		if sum := fmt.Sprintf("%x", sha256.Sum256(contents[name])); c.SHA256 != "" && !strings.EqualFold(sum, c.SHA256) {
			faults = append(faults, fmt.Sprintf("%s has the hash %s; restore the content whose hash is %s", name, sum, c.SHA256))
		}
		faults = append(faults, patternFaults(name, contents[name], has, lacks)...)
	}
	if len(faults) == 0 {
		return Met.Saying("%s: as claimed", text.List(names, 3))
	}
	return Unmet.Saying("%s", faults[0]).With(faults[1:]...)
}

func byLine(pattern string) *regexp.Regexp {
	if pattern == "" {
		return nil
	}
	return regexp.MustCompile("(?m)" + pattern) // the contract's loader has compiled it
}

func patternFaults(name string, data []byte, has, lacks *regexp.Regexp) (faults []string) {
	if has == nil && lacks == nil {
		return nil
	}
	decoded := text.Decode(data)
	if has != nil && !has.MatchString(lineEnds(decoded, has)) {
		faults = append(faults, fmt.Sprintf("nothing in %s matches `%s`; add what it lacks", name, strings.TrimPrefix(has.String(), "(?m)")))
	}
	if lacks == nil {
		return faults
	}
	found := matches(name, decoded, lacks)
	if bare, differs := bareText(data); differs && len(found) == 0 {
		found = matches(name, bare, lacks)
	}
	return append(faults, found...)
}

func matches(name, content string, lacks *regexp.Regexp) []string {
	const most = 5
	content = lineEnds(content, lacks)
	return lo.Uniq(lo.Map(lacks.FindAllStringIndex(content, most), func(at []int, _ int) string {
		return fmt.Sprintf("%s:%d has %s; take it out", name, 1+strings.Count(content[:at[0]], "\n"), text.Quote(content[at[0]:at[1]]))
	}))
}

var namesCR = lazy.Regexp(`(^|[^\\])(\\\\)*\\(r|x0[dD]|x\{0*[dD]\}|015)|\r`)

// lineEnds makes LF of every line end, unless the pattern is about them.
func lineEnds(content string, pattern *regexp.Regexp) string {
	if namesCR().MatchString(pattern.String()) {
		return content
	}
	return strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\r", "\n")
}

// bareText is a file without its NULs and UTF-16's byte order mark. It shows the ASCII of any UTF-16 or UTF-32,
// and of UTF-8 that follows such a mark.
func bareText(data []byte) (_ string, differs bool) {
	bare := bytes.ReplaceAll(data, []byte{0}, nil)
	bare = bytes.TrimPrefix(bytes.TrimPrefix(bare, []byte("\xff\xfe")), []byte("\xfe\xff"))
	return string(bare), len(bare) < len(data)
}

// PointerStart begins the file that git stores in place of one in Git LFS.
const PointerStart = "version https://git-lfs.github.com/spec/"

func isPointer(data []byte) bool { return bytes.HasPrefix(data, []byte(PointerStart)) }
