package admission_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/recurve-go/recurve/admission"
)

var update = flag.Bool("update", false, "rewrite the readings in testdata/goals.txtar")

func parse(t interface{ Fatal(...any) }, text string) *admission.Goal {
	goal, err := admission.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return goal
}

func reading(goal *admission.Goal) string {
	var out strings.Builder
	for _, a := range goal.Assertions {
		fmt.Fprintf(&out, "%d %s %s\n", a.Line, a.ID, a)
	}
	for _, a := range goal.Asides {
		fmt.Fprintf(&out, "%d (%s) %s\n", a.Line, a.Kind, a.Text)
	}
	return out.String()
}

// samples has each goal, followed by how it is read.
func samples(t *testing.T) *txtar.Archive {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "goals.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestReadings(t *testing.T) {
	archive := samples(t)
	for i := 0; i < len(archive.Files); i += 2 {
		goal, want := archive.Files[i], &archive.Files[i+1]
		got := reading(parse(t, string(goal.Data)))
		if *update {
			want.Data = []byte(got)
		} else if got != string(want.Data) {
			t.Errorf("%s is read as\n%swant\n%s", goal.Name, got, want.Data)
		}
	}
	if *update {
		if err := os.WriteFile(filepath.Join("testdata", "goals.txtar"), txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
