// Package verify referees work in the user's own checkout: it hands out items, and judges the work tree against where the work started.
package verify

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/pin"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A Verification says whether the work tree is done and, if not, what to fix.
type Verification struct {
	Done      bool               `json:"done"`
	Lane      *Lane              `json:"lane,omitempty"` // with one, what is unmet is only the lane's
	Base      world.Commit       `json:"base,omitempty"`
	Pinned    bool               `json:"pinned,omitempty"`   // the base follows from where the work on an item started
	Switched  bool               `json:"switched,omitempty"` // and HEAD has left that branch
	Crossings []world.Crossing   `json:"crossings"`
	Vector    *controller.Vector `json:"vector,omitempty"` // absent if a crossing kept the tree from being measured
	Unmet     []*sense.Result    `json:"unmet"`
	Frontier  []frontier.Point   `json:"frontier"`
	Fixes     []Fix              `json:"fixes"` // the crossings, the unmet claims and the frontier, gravest first
	Offers    []sense.Offer      `json:"offers,omitempty"`
	Exempted  []sense.Exemption  `json:"exempted,omitempty"`
	Report    []Statement        `json:"report,omitempty"`
	Claims    int                `json:"claims"`
	Sandbox   string             `json:"sandbox"`

	measured, before *sense.Measurement // of the work tree and of the base; either may be nil
	needsPin         bool               // against HEAD, the work tree would cross the boundary
}

// Settled reports whether nothing is left to do: in the lane, if there is one.
func (v Verification) Settled() bool { return v.Done || v.Lane != nil && v.Lane.Done }

// Passed reports whether the work is settled, and the evidence supports all of the agent's report.
func (v Verification) Passed() bool {
	return v.Settled() && lo.EveryBy(v.Report, func(s Statement) bool { return s.Supported })
}

// leftTheWork is true on a branch that was only switched to, and not changed. That says nothing of the item.
func (v Verification) leftTheWork() bool { return v.Switched && v.before == nil }

// Results lists every claim, unless a crossing kept the tree from being measured.
func (v Verification) Results() []*sense.Result {
	if v.measured == nil {
		return nil
	}
	return v.measured.Results
}

// Options say what to judge the work tree against. The zero value is the
// base that [Next] has pinned, or else HEAD, if that has the same contract.
type Options struct {
	Base   string       // the base is where HEAD left this revision, and gives the contract
	Signer string       // the file of a public key that must have signed the contract
	Exempt []string     // files that the owner lets break the rules
	Owner  string       // judge only this lane
	Report *AgentReport // what the agent says that it did

	pin     *pin.Pin // in place of that of Next
	excused []sense.Exemption
	quick   bool // reuse results, as long as the answer is no
}

// Work judges the work tree as the loop judges a candidate. Work that is done gives up its pinned base.
func Work(ctx context.Context, p *project.Project, o Options) (Verification, error) {
	d, err := pin.ReadDesk(p.Repo)
	if err != nil {
		return Verification{}, err
	}
	held, err := d.Held(ctx, p.Repo)
	if err != nil {
		return Verification{}, err
	}
	o.pin = lo.CoalesceOrEmpty(o.pin, held)
	v, err := once(ctx, p, o)
	if err == nil && v.Settled() && v.measured.Rigour == sense.Incremental {
		o.quick = false
		v, err = once(ctx, p, o)
	}
	if err == nil {
		v.Fixes, err = fixesOf(ctx, p, v)
	}
	if err == nil && o.Report != nil {
		v.Report, err = checkReport(ctx, p, *o.Report, v)
	}
	if err == nil && v.Pinned && v.measured != nil {
		v.needsPin = !headServes(ctx, p, v)
	}
	if err == nil && v.Passed() && v.Pinned && held != nil && len(v.Exempted) == 0 && !v.needsPin {
		err = release(ctx, p, *held, lo.Ternary(v.Done, "", o.Owner), v.before != nil)
	}
	return v, err
}

func once(ctx context.Context, p *project.Project, o Options) (Verification, error) {
	start, switched, err := startOf(ctx, p, o)
	if err != nil {
		return Verification{}, err
	}
	base, contract, err := verifyAgainst(ctx, p, start, o.Base != "")
	if err == nil {
		err = errors.Join(project.Admit(contract), p.RequireSigned(contract.Files, o.Signer))
	}
	if err != nil {
		return Verification{}, err
	}
	v := Verification{Base: base, Pinned: o.Base == "" && o.pin != nil, Switched: switched, Crossings: []world.Crossing{}, Unmet: []*sense.Result{}, Frontier: []frontier.Point{}, Sandbox: p.Sandbox()}
	var m *sense.Measurement
	exemptions := append(lo.Map(o.Exempt, func(name string, _ int) sense.Exemption { return sense.Exemption{Path: path.Clean(name)} }), o.excused...)
	if base != "" {
		m, err = judgeWork(ctx, p, &v, contract, exemptions, o)
	} else {
		err = compareChecks(ctx, p, &v, start, contract, exemptions)
	}
	if err != nil || len(v.Crossings) > 0 {
		return v, err
	}
	if m == nil {
		if m, err = p.Sense(ctx, contract, lo.Ternary(o.quick, sense.Incremental, sense.Final)); err != nil {
			return v, err
		}
	} else {
		p.Record(m)
	}
	if err := m.Outage(); err != nil {
		return v, err
	}
	v.Done, v.Vector, v.Unmet, v.Claims, v.measured = m.Vector.Zero(), &m.Vector, m.Unmet(), len(m.Results), m
	if v.Frontier, err = m.Points(ctx, false); err == nil && o.Owner != "" {
		err = narrow(ctx, p, &v, o.Owner)
	}
	return v, err
}

// compareChecks serves a contract that is neither approved nor the base's. Its new tests are its own, but committed checks must be as they were.
func compareChecks(ctx context.Context, p *project.Project, v *Verification, start world.Commit, contract *claims.Contract, exemptions []sense.Exemption) error {
	head, err := p.Repo.TreeOf(ctx, start)
	if err != nil {
		return err
	}
	committed, err := p.Repo.List(ctx, head)
	if err != nil {
		return err
	}
	crossings, err := p.Crossings(ctx, sense.Request{Tree: head, Head: start, Contract: contract}, p.Tree, exemptions)
	for _, c := range crossings {
		if !claims.InContract(c.Path) && committed.Find(c.Path).Exists() {
			v.Base, v.Crossings = start, append(v.Crossings, c)
		}
	}
	return err
}

// judgeWork returns no measurement if the work tree is the base, or crosses the boundary.
func judgeWork(ctx context.Context, p *project.Project, v *Verification, contract *claims.Contract, exemptions []sense.Exemption, o Options) (*sense.Measurement, error) {
	baseTree, err := p.Repo.TreeOf(ctx, v.Base)
	if err != nil {
		return nil, err
	}
	changes, err := p.Repo.Diff(ctx, baseTree, p.Tree)
	if err != nil {
		return nil, err
	}
	// What recurve records is believed only as the base has it.
	recorded := lo.FilterMap(changes, func(c world.Change, _ int) (world.File, bool) { return c.Old, claims.IsRecorded(c.Path) })
	if len(recorded) == len(changes) && o.Base != "" {
		return nil, fmt.Errorf("nothing differs from the base %s, so there is no work to verify; name the branch that the work started from, or leave out --base", v.Base.Short())
	} else if len(recorded) == len(changes) {
		return nil, nil
	}
	tree, err := p.Repo.Put(ctx, p.Tree, recorded...)
	if err != nil {
		return nil, err
	}
	// A run sees a waiting claim fail on its way. Here only the base can show that.
	eager := *contract
	eager.Claims = lo.Map(contract.Claims, func(c claims.Claim, _ int) claims.Claim { c.Needs = nil; return c })
	green, err := p.Sensor.Start(ctx, baseTree, v.Base, &eager, sense.Incremental)
	if err != nil {
		return nil, err
	}
	green.Contract = contract.With(green.Contract.Ledger, nil)
	rules := sense.Rules{Role: string(actor.Builder), Scope: sense.Scope(green.Unmet()), Exemptions: exemptions}
	j, err := p.Sensor.Judge(ctx, sense.Candidate{Tree: tree, Green: green, Head: v.Base, Rigour: lo.Ternary(o.quick, sense.Incremental, sense.Anew), Rules: rules})
	v.Crossings, v.Offers, v.Exempted, v.before = append(v.Crossings, j.Crossings...), j.Offers, j.Exempted, green
	if err != nil || j.Measurement == nil || j.Candidate == tree {
		return j.Measurement, err
	}
	// A run would drop some new tests. Here they stay, so they must pass too.
	whole, err := p.Sensor.Sense(ctx, sense.Request{Tree: tree, Head: v.Base, Contract: green.Contract, Green: green, Rigour: sense.Final})
	if err != nil {
		return nil, err
	}
	return slices.MaxFunc([]*sense.Measurement{j.Measurement, whole}, func(a, b *sense.Measurement) int { return len(a.Unmet()) - len(b.Unmet()) }), nil
}
