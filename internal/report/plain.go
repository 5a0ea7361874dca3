package report

import (
	"fmt"
	"strings"

	"github.com/samber/lo"
)

// Plain writes the outline without its details. It is for a mail program's preview, which runs no script.
func (o Outline) Plain() string {
	var out strings.Builder
	for _, section := range o {
		fmt.Fprintf(&out, "\n%s\n", section.Title)
		for _, e := range section.Entries {
			fmt.Fprintf(&out, "  %s\n", strings.Join(lo.Compact([]string{e.Label, e.Text, e.Command}), " "))
		}
	}
	return out.String()
}
