package receipt

import (
	"crypto/ed25519"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"
	"golang.org/x/crypto/ssh"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/approval"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/internal/seeded"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

var about = Subject{Commit: world.Commit(strings.Repeat("c", 40)), Tree: "t", Contract: "d"}

func success() report.Report {
	return report.Report{
		Run:      &report.Run{State: report.Ended, Verdict: controller.StopSuccess, Vector: &controller.Vector{}},
		Measured: &report.Measured{Commit: about.Commit, Rigour: "final"},
		Claims:   []report.Claim{{Claim: evidence.Claim{ID: "A", Status: sense.Green}}},
	}
}

func anyRecord(t *testing.T) evidence.Record {
	log := evidence.Open(t.TempDir())
	lo.Must(log.Append(0))
	return lo.Must(log.Read()).Records[0]
}

func TestOnlyAFlawlessSuccessIsPassed(t *testing.T) {
	flaws := []func(*report.Report){
		func(r *report.Report) { r.Verdict = recurve.Halt },
		func(r *report.Report) { r.Verdict = controller.StopRevert },
		func(r *report.Report) { r.Verdict = controller.StopWaived },
		func(r *report.Report) { r.State = report.Died },
		func(r *report.Report) { r.Waivers = []sense.Waiver{{Claim: "A"}} },
		func(r *report.Report) { r.Vector.Waived = 1 },
		func(r *report.Report) { r.Vector.Uncovered = 1 },
		func(r *report.Report) { r.Claims[0].Counts = sense.CountOpen },
		func(r *report.Report) { r.Measured.Rigour = "incremental" },
		func(r *report.Report) { r.Measured.Commit = "another" },
		func(r *report.Report) { r.Alerts = append(r.Alerts, report.Alert{Kind: report.DamagedLog}) },
		func(r *report.Report) { r.Alerts = append(r.Alerts, report.Alert{Kind: report.NoReplay}) },
	}
	end := anyRecord(t)
	seeded.Check(t, func(t *rapid.T) {
		r, picked := success(), rapid.SliceOfN(rapid.IntRange(0, len(flaws)-1), 0, 2).Draw(t, "flaws")
		for _, i := range picked {
			flaws[i](&r)
		}
		if s, err := New(r, about, end); (s.Predicate.Result == Passed) != (len(picked) == 0) {
			t.Fatalf("the result is %q, with the error %v", s.Predicate.Result, err)
		}
	})
}

func TestSignatures(t *testing.T) {
	keyFile := filepath.Join(t.TempDir(), "key")
	lo.Must0(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", keyFile).Run())
	key := lo.Must(approval.ReadKey(keyFile + ".pub"))
	signed := lo.Must(Sign(t.Context(), lo.Must(New(success(), about, anyRecord(t))), keyFile))
	verify := func(e envelope) Verification {
		return lo.Must(Open(lo.Must(json.Marshal(e)))).Verify(Witnesses{Subject: about, Key: key})
	}
	if v := verify(signed.envelope); !v.Verified || v.Signer != Verified {
		t.Errorf("as it was signed: %+v", v)
	}
	public := key.(ssh.CryptoPublicKey).CryptoPublicKey().(ed25519.PublicKey)
	if !ed25519.Verify(public, []byte(signed.envelope.message()), signed.envelope.Signatures[1].Sig) {
		t.Error("the second signature is not a plain Ed25519 one")
	}

	edited, borrowed := signed.envelope, signed.envelope
	edited.Payload = []byte(strings.Replace(string(edited.Payload), `"A"`, `"B"`, 1))
	borrowed.Signatures = []signature{{Sig: lo.Must(approval.SignMessage(t.Context(), keyFile, approval.Namespace, borrowed.message()))}}
	for name, e := range map[string]envelope{"edited": edited, "signed as a contract": borrowed} {
		if v := verify(e); v.Verified || v.Signer != Forged {
			t.Errorf("%s: %+v", name, v)
		}
	}
}

func TestMessageIsThatOfTheSpecification(t *testing.T) {
	got := envelope{PayloadType: "http://example.com/HelloWorld", Payload: []byte("hello world")}.message()
	if want := "DSSEv1 29 http://example.com/HelloWorld 11 hello world"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// testdata/format-1.json is never regenerated.
func TestFirstFormatStillVerifies(t *testing.T) {
	r := lo.Must(Open(lo.Must(os.ReadFile("testdata/format-1.json"))))
	v := r.Verify(Witnesses{Subject: r.About(), Key: lo.Must(approval.ReadKey("testdata/owner.pub"))})
	if !v.Verified || v.Result != Passed || v.Branch != "recurve/demo" || len(v.Tree) != 40 || len(v.Contract) != 64 {
		t.Errorf("it gives %+v", v)
	}
}
