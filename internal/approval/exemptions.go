package approval

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/recurve-go/recurve/sense"
)

type exemptions struct {
	Version int               `json:"version"`
	Granted []sense.Exemption `json:"granted"`
}

func (s Store) exemptionsFile() string { return filepath.Join(s.dir, "exemptions") }

// Exemptions returns those that the owner has granted and no commit has used.
func (s Store) Exemptions() ([]sense.Exemption, error) {
	var file exemptions
	data, err := os.ReadFile(s.exemptionsFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if errors.Join(err, json.Unmarshal(data, &file)) != nil || file.Version != version {
		return nil, fmt.Errorf("cannot read %s; upgrade recurve, or delete it and grant them again", s.exemptionsFile())
	}
	return file.Granted, nil
}

// ChangeExemptions replaces the granted exemptions by what change makes of them.
func (s Store) ChangeExemptions(change func([]sense.Exemption) []sense.Exemption) error {
	granted, err := s.Exemptions()
	if err != nil {
		return err
	}
	data, err := json.Marshal(exemptions{version, change(granted)})
	if err != nil {
		return err
	}
	return s.write(s.exemptionsFile(), data)
}
