package receipt

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/samber/lo"
	"golang.org/x/crypto/ssh"

	"github.com/recurve-go/recurve/controller"
)

// A Trust is what is known of who signed a receipt.
type Trust string

// The degrees of trust. Only the first says who made the receipt.
const (
	Verified   Trust = "verified" // by the key that was pinned or named
	UnknownKey Trust = "unknown-key"
	NotSigned  Trust = "unsigned"
	Forged     Trust = "bad-signature"
)

// Witnesses are what a receipt is held to.
type Witnesses struct {
	Subject Subject       // as this clone has it
	Key     ssh.PublicKey // the owner's, or nil
	Logged  *Statement    // what this clone's log says of the same record, or nil if it does not have that
}

// A Verification is what came of checking a receipt.
type Verification struct {
	// Verified means that nothing is wrong with it, and that the owner's key or this clone's log vouches for it.
	Verified bool     `json:"verified"`
	Problems []string `json:"problems"`
	Signer   Trust    `json:"signer"`
	Key      string   `json:"key,omitempty"` // the fingerprint of the one that signed it
	InLog    bool     `json:"in_log"`

	// What it says, true or not.
	Result  Result             `json:"result"`
	Verdict controller.Verdict `json:"verdict"`
	Branch  string             `json:"branch"`
	Sandbox string             `json:"sandbox"`
	Subject
}

// Passed reports whether the receipt is verified, and says that the run passed.
func (v Verification) Passed() bool { return v.Verified && v.Result == Passed }

// Unvouched reports whether nothing shows the receipt to be false, nor true.
func (v Verification) Unvouched() bool { return !v.Verified && len(v.Problems) == 0 }

// Verify measures nothing: it says whether the receipt is about this clone's commit, and who vouches for it.
func (r Receipt) Verify(w Witnesses) Verification {
	run := r.Run()
	v := Verification{Problems: []string{}, Result: r.Predicate.Result, Verdict: run.Verdict, Branch: run.Branch, Sandbox: run.Sandbox, Subject: r.About()}
	require := func(ok bool, format string, args ...any) {
		if !ok {
			v.Problems = append(v.Problems, fmt.Sprintf(format, args...))
		}
	}
	key, err := r.Signer()
	switch {
	case err != nil:
		v.Signer = Forged
	case key == nil:
		v.Signer = NotSigned
	default:
		owners := w.Key != nil && bytes.Equal(key.Marshal(), w.Key.Marshal())
		v.Signer, v.Key = lo.Ternary(owners, Verified, UnknownKey), ssh.FingerprintSHA256(key)
	}
	require(err == nil, "its signature does not fit what it says, so it was edited")
	if w.Key != nil && err == nil {
		require(v.Signer == Verified, "it is not signed by the required key, %s", ssh.FingerprintSHA256(w.Key))
	}
	require(v.Tree == w.Subject.Tree, "the commit's tree is %s, and not the one that it names", w.Subject.Tree)
	require(v.Contract == w.Subject.Contract, "the commit's contract is not the one that it names")
	require(v.Result != Passed || run.Verdict == controller.StopSuccess && len(run.Waivers)+len(r.Predicate.FailedTests) == 0,
		"it says PASSED of a run that was no success")
	if w.Logged != nil {
		v.InLog = bytes.Equal(lo.Must(json.Marshal(r.Statement)), lo.Must(json.Marshal(w.Logged)))
		require(v.InLog, "the evidence log says otherwise of this run")
	}
	v.Verified = len(v.Problems) == 0 && (v.Signer == Verified || v.InLog)
	return v
}
