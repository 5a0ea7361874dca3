package owner

import (
	"errors"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/internal/project"
)

// The owner steers a run through the evidence log, which the run reads. No job in the sandbox can reach it.

// steer gives an order to the run that is working, and returns its branch.
func steer(p *project.Project, e recurve.Event) (string, error) {
	if err := p.RequireOwner(); err != nil {
		return "", err
	}
	run, err := p.LatestRun("")
	if errors.Is(err, project.ErrNoRun) || err == nil && !p.Working(run) {
		return "", errors.New("no run is working in this repository; `recurve run` starts one, and --resume takes the last one up")
	} else if err != nil {
		return "", err
	}
	return run.Branch, p.Say(run.ID, e)
}

// Pause has the run wait after this cycle or, with lift, go on. It returns the run's branch.
func Pause(p *project.Project, lift bool) (string, error) {
	return steer(p, recurve.Event{Event: lo.Ternary(lift, recurve.PauseLifted, recurve.PauseRequested)})
}

// Stop has the run halt after this cycle, or now. It returns the run's branch.
func Stop(p *project.Project, now bool) (string, error) {
	return steer(p, recurve.Event{Event: recurve.StopRequested, Reason: recurve.Stopped, Now: now})
}
