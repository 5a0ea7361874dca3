package actor

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/google/renameio/v2/maybe"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/preset"
	"github.com/recurve-go/recurve/world/job"
)

// A loginKeeper carries a renewed login out of the sandbox. A refresh token often works
// only once, so to throw its successor away would log the user out.
type loginKeeper struct {
	file   string
	renews []string
	stamp  os.FileInfo // of the user's file, when the turn began
	known  []byte      // what the user's file held when the agent last agreed with it
	err    error
}

type loginKeepers []*loginKeeper

// keepLogins has the logins of the presets kept, where the user has them. It opens none.
func keepLogins(j *job.Job, presets ...preset.Preset) (keepers loginKeepers) {
	j.Login.Written = map[string]func([]byte){}
	for _, p := range presets {
		file, _ := preset.Expand(p.Login.File, j.Env) // as for a missing file, there is then nothing to renew
		if stamp, err := os.Stat(file); err == nil {
			k := &loginKeeper{file: file, renews: p.Login.Renews, stamp: stamp}
			keepers, j.Login.Written[file] = append(keepers, k), k.keep
		}
	}
	return keepers
}

// learn reads the login that the agent started with, unless it has changed since.
func (k *loginKeeper) learn() {
	if now, err := os.Stat(k.file); k.known == nil && err == nil && os.SameFile(now, k.stamp) && now.ModTime().Equal(k.stamp.ModTime()) {
		k.known, _ = os.ReadFile(k.file) // what is not known is left alone
	}
}

func (keepers loginKeepers) err() error {
	return errors.Join(lo.Map(keepers, func(k *loginKeeper, _ int) error { return k.err })...)
}

// overtaken reports whether a login has changed outside the sandbox, which may have voided the agent's copy.
func (keepers loginKeepers) overtaken() bool {
	return slices.ContainsFunc(keepers, func(k *loginKeeper) bool {
		current, err := os.ReadFile(k.file)
		return err == nil && k.known != nil && !reflect.DeepEqual(decodeLogin(current), decodeLogin(k.known))
	})
}

// keep is given what the agent has written to its copy of the file.
func (k *loginKeeper) keep(written []byte) {
	k.learn()
	current, err := os.ReadFile(k.file)
	if err != nil {
		return // the user has logged out
	}
	login, known, offered := decodeLogin(current), decodeLogin(k.known), decodeLogin(written)
	if !k.renew(login, known, offered) {
		return
	}
	renewed, err := json.MarshalIndent(login, "", "  ")
	var real string
	if err == nil {
		real, err = filepath.EvalSymlinks(k.file)
	}
	if err == nil {
		err = maybe.WriteFile(real, append(renewed, '\n'), 0o600)
	}
	if k.err = nil; err != nil {
		k.err = fmt.Errorf("the agent renewed its login, which cannot be saved: %w; log in to it again", err)
		return
	}
	k.renew(known, decodeLogin(k.known), offered)
	k.known, _ = json.Marshal(known) // it was JSON before
}

// decodeLogin returns nil for anything but one whole JSON object.
func decodeLogin(data []byte) (login map[string]any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if decoder.UseNumber(); !json.Valid(data) || decoder.Decode(&login) != nil {
		return nil
	}
	return login
}

var tokenLike = lazy.Regexp(`^[\w.:+/=~-]+$`)

// renew copies new tokens into login, and reports whether there were any. It adds no key and removes none,
// and it leaves an object alone whose tokens have changed outside the sandbox: those are the user's.
func (k *loginKeeper) renew(login, known, offered map[string]any) (changed bool) {
	untouched := !slices.ContainsFunc(k.renews, func(name string) bool { return !reflect.DeepEqual(login[name], known[name]) })
	for name, value := range login {
		switch offer := offered[name]; value := value.(type) {
		case map[string]any:
			knownPart, _ := known[name].(map[string]any)
			offeredPart, _ := offer.(map[string]any)
			changed = k.renew(value, knownPart, offeredPart) || changed
		case string, json.Number:
			if untouched && slices.Contains(k.renews, name) && reflect.TypeOf(offer) == reflect.TypeOf(value) && offer != value && tokenLike().MatchString(fmt.Sprint(offer)) {
				login[name], changed = offer, true
			}
		}
	}
	return changed
}
