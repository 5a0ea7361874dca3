package job

// A Fleet is a runner that sends the jobs that may travel to other machines.
type Fleet interface {
	Runner

	// Width is how many travelling jobs to have under way.
	Width() int
}

// A Travel says whether a job may run on another machine, and what its caller makes of a [Fault].
type Travel int

// The ways to travel.
const (
	Stays     Travel = iota
	Travels          // a fault is the job's result
	Confirmed        // and a failure counts only if the job fails here too
	Strictly         // a fault is an error, since a bad ending would be taken for an answer
)

// Leaves reports whether a fleet sends the job away. One that has the network may need
// what only this machine reaches, and writes that last are of use only here.
func (j Job) Leaves() bool {
	lasts, private := j.Tree.Keep || len(j.Write) > 0, j.Logins || len(j.Login.Paths) > 0
	return j.Travel != Stays && !j.Network && !lasts && !private && (j.Watch == nil || j.Pace != nil)
}

// A Kit is what a fleet must know of a job's surroundings.
type Kit struct {
	State      string   // changes whenever the tree, what it borrows or a Steady folder may have
	Steady     []string // folders of Job.Read
	Toolchains []string // the programs whose versions must be the same there
}

// A Brought folder stands in for one of another machine.
type Brought struct {
	Source, At string
	Scratch    bool // the job may write to it, for itself alone
}

// A Fault is why a job that travelled has no result.
type Fault struct {
	Cause  string
	Output string // may be a check's own, and so as secret as that is
	Outage bool   // the fleet is to blame, whatever the job
}

// Error gives the cause.
func (f *Fault) Error() string { return f.Cause }

// Result is the fault as the ending of a job that could not be started.
func (f *Fault) Result() Result {
	return Result{Exit: exitNoPermission, Fault: f.Cause, Output: f.Output}
}
