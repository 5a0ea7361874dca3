package gotest

import (
	"fmt"
	"runtime"
	"strings"
)

// The testing package logs what a test reads, but not what its children do. So
// when a test is known to have children, the witness has inotify tell it every
// file of the tree that is opened. Elsewhere than Linux such a test depends on everything.
const (
	watchFile     = "zzzzzzzz_recurve_watch_test.go"
	watchVariable = "RECURVE_WATCH" // the tree's root
	openedMark    = "=== OPENED "
)

// watchSource defines _recurveOpened, which returns the lines to print and whether they are all.
func watchSource(pkg string) []byte {
	pkg = strings.TrimSuffix(pkg, "_test")
	if runtime.GOOS != "linux" {
		return fmt.Appendf(nil, "package %s_test\n\nfunc _recurveOpened() (string, bool) { return \"\", false }\n", pkg)
	}
	return fmt.Appendf(nil, `package %s_test

import (
	_recurveOS "os"
	_recurveStrconv "strconv"
	_recurveSyscall "syscall"
	_recurveUnsafe "unsafe"
)

var _recurveFD, _recurveWatched = _recurveWatch()

func _recurveWatch() (int, map[int32]string) {
	root := _recurveOS.Getenv("%[2]s")
	_ = _recurveOS.Unsetenv("%[2]s")
	var children _recurveSyscall.Rusage
	if _ = _recurveSyscall.Getrusage(_recurveSyscall.RUSAGE_CHILDREN, &children); root == "" || children.Maxrss > 0 {
		return -1, nil
	}
	folders := []string{""}
	for i := 0; i < len(folders); i++ {
		entries, _ := _recurveOS.ReadDir(root + "/" + folders[i])
		for _, entry := range entries {
			if entry.IsDir() && folders[i] != ".git/" {
				folders = append(folders, folders[i]+entry.Name()+"/")
			}
		}
	}
	fd, _ := _recurveSyscall.InotifyInit1(_recurveSyscall.IN_CLOEXEC | _recurveSyscall.IN_NONBLOCK)
	watched := map[int32]string{}
	for _, folder := range folders {
		id, err := _recurveSyscall.InotifyAddWatch(fd, root+"/"+folder, _recurveSyscall.IN_OPEN|_recurveSyscall.IN_MOVED_FROM)
		if err != nil {
			return -1, nil
		}
		watched[int32(id)] = folder
	}
	return fd, watched
}

func _recurveOpened() (lines string, all bool) {
	buffer, seen, out := make([]byte, 1<<16), map[string]bool{}, []byte{}
	for all = _recurveFD >= 0; all; {
		n, err := _recurveSyscall.Read(_recurveFD, buffer)
		if err != nil {
			return string(out), err == _recurveSyscall.EAGAIN
		}
		for at := 0; at < n; {
			event := (*_recurveSyscall.InotifyEvent)(_recurveUnsafe.Pointer(&buffer[at]))
			at += _recurveSyscall.SizeofInotifyEvent + int(event.Len)
			name := buffer[at-int(event.Len) : at]
			for len(name) > 0 && name[len(name)-1] == 0 {
				name = name[:len(name)-1]
			}
			all = all && event.Mask&_recurveSyscall.IN_Q_OVERFLOW == 0
			if path := _recurveWatched[event.Wd] + string(name); event.Mask&_recurveSyscall.IN_ISDIR == 0 && !seen[path] {
				seen[path], out = true, append(out, "\x16%[3]s"+_recurveStrconv.Quote(path)+"\n"...)
			}
		}
	}
	return "", false
}
`, pkg, watchVariable, openedMark)
}
