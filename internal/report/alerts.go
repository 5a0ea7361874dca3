package report

import (
	"fmt"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/world/job"
)

// An AlertKind says what is amiss.
type AlertKind string

// The kinds of alert, the gravest first.
const (
	DamagedLog    AlertKind = "damaged-log"
	NoReplay      AlertKind = "no-replay" // the vectors do not give the recorded verdicts
	MovedBranch   AlertKind = "moved-branch"
	LostCommit    AlertKind = "lost-commit"
	DeadRun       AlertKind = "died"
	LenientProver AlertKind = "lenient-prover"
	Unsandboxed   AlertKind = "no-sandbox"
	Raised        AlertKind = "raised" // by the loop
)

// An Alert is something that the owner must know before the verdict.
type Alert struct {
	Kind AlertKind `json:"kind"`
	Text string    `json:"text"`
}

// Alerts are in order of gravity.
type Alerts []Alert

// Distrust returns the alert, if there is one, for which nothing that the log says can be relied on.
func (all Alerts) Distrust() (Alert, bool) {
	return lo.Find(all, func(a Alert) bool { return a.Kind == DamagedLog || a.Kind == NoReplay })
}

// suspectStreak is how many candidates a prover may pass before having rejected none is worth a look.
const suspectStreak = 10

func alerts(log evidence.History, run *Run, repo Repository) Alerts {
	all := Alerts{}
	raise := func(kind AlertKind, format string, args ...any) {
		all = append(all, Alert{kind, fmt.Sprintf(format, args...)})
	}
	if log.Damage != nil {
		raise(DamagedLog, "The evidence log is damaged, and nothing from this line on is known: %v.", log.Damage)
	}
	if run == nil {
		return all
	}
	if run.mismatch != nil {
		raise(NoReplay, "The run's vectors do not replay to its verdicts: %v. Do not rely on them; measure the branch with `recurve verify`.", run.mismatch)
	}
	if run.moved(repo) {
		raise(MovedBranch, "The branch %s is at %s, and the last commit that recurve certified is %s. The verdict is about that commit alone.",
			run.Branch, repo.Tip.Short(), run.Commit.Short())
	}
	if repo.Unreadable != nil {
		raise(LostCommit, "The contract of the run's commit %s cannot be read: %v.", run.Commit.Short(), repo.Unreadable)
	}
	if run.State == Died {
		raise(DeadRun, "The run died with no verdict. Resuming it saves the work of its last turn.")
	}
	if p := run.prover(); p != nil && p.Passed >= suspectStreak && p.Rejected == 0 {
		raise(LenientProver, "The prover passed %d candidates and rejected none. It may pass anything; try it on a change that you know is wrong.", p.Passed)
	}
	if run.Sandbox == job.NoSandbox {
		raise(Unsandboxed, "The run had no sandbox, so its agent could reach the checks, your checkout and this log.")
	}
	for _, text := range run.memory.Alerts {
		raise(Raised, "%s", text)
	}
	return all
}

// moved is false while a run works, since its branch may be read a commit later than its log.
func (r *Run) moved(repo Repository) bool {
	return repo.Tip != "" && repo.Tip != r.Commit && repo.Tip != lo.FromPtr(r.memory.Open).Commit && r.State != Running
}

// A Prover is the count of a prover's answers. With all zero, no proof was run.
type Prover struct {
	Passed     int `json:"passed"`
	Rejected   int `json:"rejected"`
	Unsure     int `json:"unsure"`     // partial proofs that held the candidate back
	Unanswered int `json:"unanswered"` // it crashed, or its reply was no verdict; either vetoes
}

func (r *Run) prover() *Prover {
	var p Prover
	for _, e := range r.turns {
		switch {
		case e.Proof == nil:
		case e.Proof.Unanswered():
			p.Unanswered++
		case e.Proof.Verdict == actor.Rejected:
			p.Rejected++
		case e.Proof.Verdict == actor.Partial && e.Outcome != recurve.Committed:
			p.Unsure++
		default:
			p.Passed++
		}
	}
	return lo.Ternary(p == Prover{} && r.Agents[actor.Prover] == "", nil, &p)
}
