package sense

// A Waiver is the owner's word that a claim does not apply. It lapses when the claim's check changes.
type Waiver struct {
	Claim  string `json:"claim,omitempty"`
	Check  string `json:"check,omitempty"`
	Reason string `json:"reason"`
}
