package actor

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// An Opinion is the prover's answer. Not even Proven makes anything green.
type Opinion string

// The opinions.
const (
	Proven   Opinion = "proven"
	Rejected Opinion = "rejected"
	Partial  Opinion = "partial"
)

// A Proof is the prover's reply.
type Proof struct {
	Verdict    Opinion      `json:"verdict"`
	Reason     string       `json:"reason"`
	Checks     []ProofCheck `json:"checks"`
	Confidence *float64     `json:"confidence"` // from 0 to 1
}

// A ProofCheck is one thing that the prover looked at.
type ProofCheck struct {
	What string `json:"what"`
	OK   bool   `json:"ok"`
}

// ProofExample shows the prover how to answer. It is no valid answer itself.
const ProofExample = `{"verdict": "proven, rejected or partial", "reason": "one or two sentences", ` +
	`"checks": [{"what": "one thing that you verified", "ok": true}], "confidence": 0.5}`

// String gives the opinion and its reason.
func (p Proof) String() string {
	if p.Confidence == nil {
		return fmt.Sprintf("%s: %s", p.Verdict, p.Reason)
	}
	return fmt.Sprintf("%s, confidence %g: %s", p.Verdict, *p.Confidence, p.Reason)
}

// Unanswered reports whether this is a rejection only because the prover failed, or gave no verdict.
func (p Proof) Unanswered() bool {
	return p.Verdict == Rejected && p.Confidence == nil && strings.HasPrefix(p.Reason, "the prover gave no ")
}

// ReadProof takes the last object of the output that gives a verdict. Whatever
// is not a clear answer is a rejection: prose, an echo of the prompt, a contradiction.
func ReadProof(output, prompt string) Proof {
	const mostTries = 1000
	squeezed := squeeze(prompt)
	for end, tries := len(output), 0; tries < mostTries; tries++ {
		if end = strings.LastIndexByte(output[:end], '{'); end < 0 {
			break
		}
		var p Proof
		decoder := json.NewDecoder(strings.NewReader(output[end:]))
		if decoder.Decode(&p) != nil {
			continue
		}
		p.Verdict = Opinion(strings.ToLower(string(p.Verdict)))
		// The candidate's diff is in the prompt, and may hold an answer for the prover to repeat.
		echoed := strings.Contains(squeezed, squeeze(output[end:end+int(decoder.InputOffset())]))
		if slices.Contains([]Opinion{Proven, Rejected, Partial}, p.Verdict) && !echoed {
			return p.checked()
		}
	}
	return Proof{Verdict: Rejected, Reason: "the prover gave no verdict in the form that was asked for"}
}

// squeeze drops the layout, and the marks that a diff puts before a line.
func squeeze(text string) string {
	return strings.NewReplacer("+", "", `\`, "").Replace(strings.Join(strings.Fields(text), ""))
}

func (p Proof) checked() Proof {
	var fault string
	switch {
	case p.Verdict == Rejected:
		return p
	case strings.TrimSpace(p.Reason) == "" || len(p.Checks) == 0 || p.Confidence == nil || *p.Confidence < 0 || *p.Confidence > 1:
		fault = "without a reason, its checks and a confidence from 0 to 1"
	case p.Verdict == Proven && slices.ContainsFunc(p.Checks, func(c ProofCheck) bool { return !c.OK }):
		fault = "although one of its own checks failed"
	default:
		return p
	}
	return Proof{Verdict: Rejected, Reason: fmt.Sprintf("the prover said %s %s: %s", p.Verdict, fault, p.Reason), Checks: p.Checks}
}
