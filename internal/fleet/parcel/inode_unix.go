//go:build unix

package parcel

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// look stamps a file with the time of its last change, which no program can set back.
func look(file string) (entry, error) {
	var s unix.Stat_t
	err := unix.Lstat(file, &s)
	if s.Mode&unix.S_IFMT == unix.S_IFDIR {
		return entry{stamp: fmt.Sprint(s.Mode)}, err
	}
	return entry{size: s.Size, changed: time.Unix(s.Ctim.Unix()), stamp: fmt.Sprint(s.Mode, s.Size, s.Ino, s.Mtim, s.Ctim)}, err
}
