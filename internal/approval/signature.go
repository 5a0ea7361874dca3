package approval

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hiddeco/sshsig"
	"github.com/samber/lo"
	"golang.org/x/crypto/ssh"

	"github.com/recurve-go/recurve/claims"
)

// Namespace keeps a signature of a contract from being good for anything else.
const Namespace = "recurve"

// Message is what a signature signs.
func Message(files claims.Files) string { return "sha256:" + files.Digest() + "\n" }

// Sign signs the contract.
func Sign(ctx context.Context, key string, files claims.Files) ([]byte, error) {
	return SignMessage(ctx, key, Namespace, Message(files))
}

// SignMessage has ssh-keygen sign, since that knows every kind of key, and how to ask for a passphrase.
func SignMessage(ctx context.Context, key, namespace, message string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "ssh-keygen", "-q", "-Y", "sign", "-n", namespace, "-f", key)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(message), &stderr
	signature, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("ssh-keygen cannot sign with %s (%w): %s", key, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return signature, nil
}

// ReadKey reads an SSH public key.
func ReadKey(name string) (ssh.PublicKey, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	key, _, _, _, err := ssh.ParseAuthorizedKey(data)
	if err != nil {
		return nil, fmt.Errorf("%s holds no SSH public key; name a file such as id_ed25519.pub", name)
	}
	return key, nil
}

// Signer returns the key that made a signature, if that is of this message.
func Signer(armored []byte, namespace, message string) (ssh.PublicKey, error) {
	signature, err := sshsig.Unarmor(armored)
	if err != nil {
		return nil, err
	}
	return signature.PublicKey, sshsig.Verify(strings.NewReader(message), signature, signature.PublicKey, signature.HashAlgorithm, namespace)
}

// Verify refuses a contract that key has not signed as it is now.
func Verify(key ssh.PublicKey, files claims.Files) error {
	problem := "is not signed"
	if armored, ok := files[claims.SignatureFile]; ok {
		if signer, err := Signer(armored, Namespace, Message(files)); err == nil && bytes.Equal(signer.Marshal(), key.Marshal()) {
			return nil
		}
		problem = "has changed since it was signed, or was signed with another key"
	}
	return fmt.Errorf("the contract %s, and the key %s is required; review and sign it with `recurve approve --key KEY`", problem, ssh.FingerprintSHA256(key))
}

func (s Store) pinFile() string { return filepath.Join(s.dir, "owner.pub") }

// Pinned returns the key that must have signed the contract, or nil.
func (s Store) Pinned() (ssh.PublicKey, error) {
	key, err := ReadKey(s.pinFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return key, err
}

// Pin requires key from now on; nil requires none.
func (s Store) Pin(key ssh.PublicKey) error {
	if key == nil {
		return errors.Join(os.RemoveAll(s.pinFile()), os.RemoveAll(s.keyPathFile()))
	}
	return s.write(s.pinFile(), ssh.MarshalAuthorizedKey(key))
}

func (s Store) keyPathFile() string { return filepath.Join(s.dir, "key-path") }

// RememberKey notes where the owner's key is, and nothing of its content.
func (s Store) RememberKey(name string) error {
	name, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	return s.write(s.keyPathFile(), []byte(name))
}

// SigningKey names the file to sign with, or is empty if the owner has no key.
// Given a public key, ssh-keygen finds its private half beside it or in ssh-agent.
func (s Store) SigningKey() string {
	remembered, _ := os.ReadFile(s.keyPathFile())
	return lo.FindOrElse([]string{string(remembered), s.pinFile()}, string(remembered), func(name string) bool {
		_, err := os.Stat(name)
		return err == nil
	})
}
