package amend_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/recurve-go/recurve/internal/amend"
	"github.com/recurve-go/recurve/sense"
)

func TestNoCallerCanApproveARefusedCheck(t *testing.T) {
	err := amend.Approve(t.Context(), nil, &amend.Proposal{Refused: []*sense.Result{{ID: "EMPTY"}}}, "")
	if !strings.Contains(fmt.Sprint(err), "the check of EMPTY can show nothing") {
		t.Errorf("got %v", err)
	}
}
