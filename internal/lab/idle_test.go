package lab

import "testing"

// How much it gets depends on the machine, but never none, nor much more than it asked for.
func TestSpinGivesAShareOfTheCores(t *testing.T) {
	if share := spin(); share <= 0 || share > 2 {
		t.Errorf("the share is %v", share)
	}
}
