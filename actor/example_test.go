package actor_test

import (
	"context"
	"fmt"
	"os"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/world/job"
)

func ExampleShell() {
	agent := actor.Shell{Command: `echo "The $RECURVE_ROLE read: $(cat)"`, Env: os.Environ()}
	// In a run, the loop gives the runner, whose jobs work in the agent's checkout.
	reply := lo.Must(agent.Act(context.Background(), job.Plain{}, actor.Turn{Role: actor.Builder, Prompt: "Meet LIM-1."}))
	fmt.Print(reply.Output)
	// Output: The builder read: Meet LIM-1.
}

func ExampleNewAgent() {
	agent := lo.Must(actor.NewAgent("claude:opus", nil, []string{"ANTHROPIC_API_KEY=its own", "OPENAI_API_KEY=another agent's"}))
	fmt.Println(agent.Name, agent.Model, agent.Env)
	// Output: claude opus [ANTHROPIC_API_KEY=its own]
}
