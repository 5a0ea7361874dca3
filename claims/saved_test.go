package claims_test

import (
	"strings"
	"testing"

	"github.com/recurve-go/recurve/claims"
)

func TestInvisibleDamageIsRefused(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{suite, "claims:\n  - {id: a, says: s, run: '! grep\u00a0x file'}\n", suite + ":2: this value has a no-break space"},
		{suite, "claims:\n  - id: a\n    says: s\n    run: |\n      grep\u00a0x\n", "no-break space"},
		{settings, "version: 1\nagents:\n  builder: my-agent\u00a0--yes\n", settings + ":3: this value has a no-break space"},
		{settings, "version: 1\nprotect:\n  - caf\xe9/**\n", settings + ":3: this value has a character that is not UTF-8"},
	} {
		if _, err := claims.Load(with(c.file, c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v, want %s", c.text, err, c.want)
		}
	}
}

func TestProseAndEscapesAreLeftAlone(t *testing.T) {
	c := load(t, with(suite, "claims:\n  - id: a\n    says: 5\u00a0kg\n    run: \"grep '5\\u00a0kg' f\" # 5\u00a0kg\n  - id: b\n    says: s\n    run: x # 5\u00a0kg\n"))
	equal(t, []string{c.Claims[0].Says, c.Claims[0].Run}, []string{"5\u00a0kg", "grep '5\u00a0kg' f"})
}

func TestChoicesIgnoreCase(t *testing.T) {
	s := load(t, with(settings, "version: 1\nnew_code: Pinned\non_partial: KEEP\n")).Settings
	equal(t, []string{s.NewCode, s.OnPartial}, []string{claims.NewCodePinned, claims.PartialKeep})
}
