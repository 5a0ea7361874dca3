package rails

import (
	"strings"
	"testing"

	"github.com/recurve-go/recurve/claims"
)

func TestRailsReadEnvFilesAsPeopleSaveThem(t *testing.T) {
	rails := claims.Rails{Hosts: []string{`^db\.prod$`}}
	for _, file := range []string{"HOST=db.prod", "\uFEFFHOST=db.prod\r\n", "export HOST = \"DB.PROD\"\n", "HOST='db.prod'"} {
		err := check(rails, readEnvFile(".env", []byte(file)))
		if err == nil || !strings.HasPrefix(err.Error(), "HOST in .env:1 ") {
			t.Errorf("%q: %v", file, err)
		}
	}
	if err := check(rails, readEnvFile(".env", []byte("# HOST=db.prod\nHOST=db.test"))); err != nil {
		t.Error(err)
	}
}
