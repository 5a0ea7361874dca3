package admission_test

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/admission"
)

func ExampleAdmit() {
	goal := lo.Must(admission.Parse([]byte("- LIMIT: The 101st request in a minute gets 429.\n- NICE: The code is elegant.\n")))
	report := lo.Must(admission.Admit(context.Background(), goal, admission.Builtin{}))
	fmt.Println(report.Verdict)
	for _, finding := range report.Worklist() {
		fmt.Println("to reword:", finding.ID)
	}
	// Output:
	// REFUSE-AND-INTERVIEW
	// to reword: NICE
}
