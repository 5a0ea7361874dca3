package job_test

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world/job"
)

func ExampleRunner() {
	var runner job.Runner = job.Plain{} // or what job.Sandboxed returns
	result := lo.Must(runner.Run(context.Background(), job.Job{
		Command: []string{"sh", "-c", `echo 3 passed >"$0/report"; exit 1`, job.Out},
		Env:     []string{"PATH=" + os.Getenv("PATH")},
		Limit:   time.Minute,
	}))
	fmt.Printf("%s, and the report says %s", result.Ending(), result.Files["report"])
	// Output: exit 1, and the report says 3 passed
}
