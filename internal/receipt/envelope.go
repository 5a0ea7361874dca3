package receipt

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/recurve-go/recurve/internal/approval"
	"github.com/recurve-go/recurve/internal/lazy"
)

const payloadType = "application/vnd.in-toto+json"

// Namespace keeps the signature of a receipt from passing for one of a contract.
const Namespace = "recurve-receipt"

// An envelope is DSSE's.
type envelope struct {
	PayloadType string      `json:"payloadType"`
	Payload     []byte      `json:"payload"`
	Signatures  []signature `json:"signatures"`
}

type signature struct {
	KeyID string `json:"keyid"` // only a hint
	Sig   []byte `json:"sig"`
}

// message is what DSSE has signed.
func (e envelope) message() string {
	return fmt.Sprintf("DSSEv1 %d %s %d %s", len(e.PayloadType), e.PayloadType, len(e.Payload), e.Payload)
}

// A Receipt is a statement with whatever signs it.
type Receipt struct {
	Statement
	envelope envelope
}

// Unsigned makes a receipt that is the bare statement.
func Unsigned(s Statement) Receipt { return Receipt{Statement: s} }

// Sign signs with the SSH key in a file. The first signature is ssh-keygen's, which works with every kind of key.
// DSSE's own tools cannot read that, so an Ed25519 key with no passphrase also makes a plain one.
func Sign(ctx context.Context, s Statement, keyFile string) (Receipt, error) {
	e := envelope{PayloadType: payloadType}
	e.Payload, _ = json.Marshal(s)
	armored, err := approval.SignMessage(ctx, keyFile, Namespace, e.message())
	if err != nil {
		return Receipt{}, err
	}
	key, err := approval.Signer(armored, Namespace, e.message())
	if err != nil {
		return Receipt{}, err
	}
	e.Signatures = []signature{{ssh.FingerprintSHA256(key), armored}}
	pem, _ := os.ReadFile(strings.TrimSuffix(keyFile, ".pub"))
	raw, _ := ssh.ParseRawPrivateKey(pem)
	if private, ok := raw.(*ed25519.PrivateKey); ok && bytes.HasSuffix(key.Marshal(), private.Public().(ed25519.PublicKey)) {
		e.Signatures = append(e.Signatures, signature{ssh.FingerprintSHA256(key), ed25519.Sign(*private, []byte(e.message()))})
	}
	return Receipt{s, e}, nil
}

// MarshalJSON writes the envelope or, as DSSE has none without a signature, the statement.
func (r Receipt) MarshalJSON() ([]byte, error) {
	if len(r.envelope.Signatures) == 0 {
		return json.Marshal(r.Statement)
	}
	return json.Marshal(r.envelope)
}

var objectID = lazy.Regexp(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// Open reads a receipt, and checks only its form.
func Open(data []byte) (r Receipt, err error) {
	if err := json.Unmarshal(data, &r.envelope); err != nil {
		return r, err
	}
	if r.envelope.PayloadType == payloadType {
		data = r.envelope.Payload
	} else {
		r.envelope = envelope{}
	}
	switch err := json.Unmarshal(data, &r.Statement); {
	case err != nil:
		return r, err
	case r.Run().Format > format:
		return r, fmt.Errorf("it has format %d, and this recurve reads up to %d; upgrade recurve", r.Run().Format, format)
	case r.Type != statementType || r.PredicateType != predicateType || r.Run().Format == 0:
		return r, errors.New("it is no statement that `recurve receipt` makes")
	case !objectID().MatchString(string(r.About().Commit)):
		return r, errors.New("its first subject is not the full id of a commit")
	}
	return r, nil
}

// Signer returns the key whose signature fits the statement, or nil if there is no signature. It says nothing of whose key that is.
func (r Receipt) Signer() (ssh.PublicKey, error) {
	if len(r.envelope.Signatures) == 0 {
		return nil, nil
	}
	return approval.Signer(r.envelope.Signatures[0].Sig, Namespace, r.envelope.message())
}
