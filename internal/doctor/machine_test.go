package doctor

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func TestUnlockNamesTheSettingInTheWay(t *testing.T) {
	for _, c := range []struct{ file, value, want string }{
		{"kernel/apparmor_restrict_unprivileged_userns", "1\n", "kernel.apparmor_restrict_unprivileged_userns=0"},
		{"kernel/apparmor_restrict_unprivileged_userns", "0\n", ""},
		{"kernel/unprivileged_userns_clone", "0\n", "kernel.unprivileged_userns_clone=1"},
		{"user/max_user_namespaces", "0\n", "user.max_user_namespaces=15000"},
		{"user/max_user_namespaces", "63000\n", ""},
	} {
		kernel := fstest.MapFS{"proc/sys/" + c.file: {Data: []byte(c.value)}}
		got := unlock(func(name string) ([]byte, error) { return fs.ReadFile(kernel, name[1:]) })
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("with %s at %q, the fix is %q, want %q", c.file, c.value, got, c.want)
		}
	}
}
