package protocol

import "testing"

func TestPatch(t *testing.T) {
	const file = "a\r\nx\r\nb\r\nx\r\n"
	for _, c := range []struct{ body, want string }{
		{"@@\n a\n-x\n+y", "a\ny\nb\nx\n"},
		{"@@ b\n-x\n+y", "a\nx\nb\ny\n"},
		{"@@\n-x\n+y\n*** End of File", "a\nx\nb\ny\n"},
		{"@@\n-x\n+y\n@@\n-x\n+z", "a\ny\nb\nz\n"},
		{"@@\n+end", "a\nx\nb\nx\nend\n"},
		{"@@\n-  b \n+c", "a\nx\nc\nx\n"},
		{"@@\n-missing", ""},
	} {
		edits := parsePatch("apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: f\n" + c.body + "\n*** End Patch\nEOF\n")
		if len(edits) != 1 || edits[0].Path != "f" {
			t.Fatalf("%q gives %v", c.body, edits)
		}
		if got, known := edits[0].Apply(file); got != c.want || known != (c.want != "") {
			t.Errorf("%q gives %q, %t; want %q", c.body, got, known, c.want)
		}
	}
}
