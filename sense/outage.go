package sense

import "strings"

// Outage is the failure of the fleet that left claims unmeasured, or nil.
func (m *Measurement) Outage() error {
	if fault := m.bench.Outage(); fault != nil {
		return fault
	}
	return nil
}

// blameOutage gives its cause to the claims whose tests seem to have crashed, or not to exist.
func (m *Measurement) blameOutage() {
	fault := m.bench.Outage()
	for _, r := range m.Results {
		if fault != nil && r.Status == Broken && r.Claim.Test != "" && (len(r.Tests) == 0 || strings.Contains(r.Output, fault.Cause)) {
			r.Reason, r.Faulty = fault.Cause, false
		}
	}
}
