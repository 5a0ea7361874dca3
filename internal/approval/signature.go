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
	"golang.org/x/crypto/ssh"

	"github.com/recurve-go/recurve/claims"
)

// Namespace keeps a signature of a contract from being good for anything else.
const Namespace = "recurve"

// Message is what a signature signs.
func Message(files claims.Files) string { return "sha256:" + files.Digest() + "\n" }

// Sign has ssh-keygen sign the contract, since that knows every kind of key, and how to ask for a passphrase.
func Sign(ctx context.Context, key string, files claims.Files) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "ssh-keygen", "-q", "-Y", "sign", "-n", Namespace, "-f", key)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(Message(files)), &stderr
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

// Verify refuses a contract that key has not signed as it is now.
func Verify(key ssh.PublicKey, files claims.Files) error {
	problem := "is not signed"
	if armored, ok := files[claims.SignatureFile]; ok {
		signature, err := sshsig.Unarmor(armored)
		if err == nil {
			err = sshsig.Verify(strings.NewReader(Message(files)), signature, key, signature.HashAlgorithm, Namespace)
		}
		if err == nil {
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
		return os.RemoveAll(s.pinFile())
	}
	return s.write(s.pinFile(), ssh.MarshalAuthorizedKey(key))
}
