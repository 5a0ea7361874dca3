package sense

import "github.com/samber/lo"

// Waived is the status of a claim that is not met, and that the owner has said does not apply.
const Waived Status = "WAIVED"

// A Waiver is the owner's word that a claim does not apply. It lapses when the claim's check changes.
type Waiver struct {
	Claim  string `json:"claim,omitempty"`
	Check  string `json:"check,omitempty"`
	Reason string `json:"reason"`
}

// Covers reports whether the waiver is of this result, or of the pattern that it is a test of.
func (w Waiver) Covers(r *Result) bool {
	return (w.Claim == r.ID || w.Claim == r.Claim.ID) && w.Check == r.Claim.Check()
}

// Waive sets the waivers of all later measurements.
func (s *Sensor) Waive(waivers []Waiver) { s.waivers = waivers }

func (m *Measurement) waiver(r *Result) (Waiver, bool) {
	return lo.Find(m.sensor.waivers, func(w Waiver) bool { return w.Covers(r) })
}

// waive leaves a claim that holds GREEN, so that only a waiver which is needed shows.
func (m *Measurement) waive() {
	for _, r := range m.Results {
		if w, ok := m.waiver(r); ok && (r.Counts != "" || r.Accepted()) {
			r.set(Waived, w.Reason)
			r.Counts, r.Faulty = "", false
		}
	}
}
