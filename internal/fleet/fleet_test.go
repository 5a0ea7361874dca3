//go:build linux

package fleet

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"gocloud.dev/blob"

	"github.com/recurve-go/recurve/internal/fleet/rig"
	"github.com/recurve-go/recurve/internal/fleet/store"
	"github.com/recurve-go/recurve/world/job"
)

func write(dir, name, content string) string {
	lo.Must0(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
	lo.Must0(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755))
	return dir
}

func filesBelow(dir string) (names []string) {
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func TestAJobEndsAsItDoesHere(t *testing.T) {
	f := newFleet(t)
	f.worker("w")
	write(write(f.tree, "sub/file", "tree "), "lent/.keep", "")
	hidden := t.TempDir() // so that only the store can bring what is below it
	tools := write(filepath.Join(hidden, "tools"), "tool", "#!/bin/sh\nprintf 'tool \\377'")
	j := f.job(`cat file ../lent/file -; ` + tools + `/tool; echo out >` + job.Out + `/out; echo new >report; echo changed >file; exit 7`)
	j.Dir, j.Stdin, j.Read = "sub", "stdin ", []string{tools}
	j.Tree.Audit, j.Tree.Collect, j.Tree.Hide = true, []string{"**/report"}, []string{hidden}
	j.Tree.Borrow = map[string]string{"lent": write(filepath.Join(hidden, "lent"), "file", "lent ")}
	there := lo.Must(f.Run(t.Context(), j))
	j.Travel = job.Stays
	here := lo.Must(f.Run(t.Context(), j))
	if here.Output != "tree lent stdin tool \xff" || here.Worker != "" || there.Worker != "w" {
		t.Errorf("here %+v, there %+v", here, there)
	}
	if there.Duration, there.Worker, there.Address, there.Failures = here.Duration, "", "", nil; !reflect.DeepEqual(here, there) {
		t.Errorf("here %+v, there %+v", here, there)
	}
}

func TestOnlyJobsThatMayLeaveDo(t *testing.T) {
	f := newFleet(t) // with no worker
	for _, bind := range []func(*job.Job){
		func(j *job.Job) { j.Travel = job.Stays }, func(j *job.Job) { j.Network = true },
		func(j *job.Job) { j.Tree.Keep = true }, func(j *job.Job) { j.Write = []string{t.TempDir()} },
	} {
		j := f.job("ls " + filepath.Join(f.store, f.site.Name))
		write(filepath.Join(f.store, f.site.Name), "secret", "")
		bind(&j)
		if result, err := f.Run(t.Context(), j); err != nil || !result.OK() || result.Output != "" {
			t.Error(result, err)
		}
	}
}

func TestAMissingProgramIsNoAnswer(t *testing.T) {
	f := newFleet(t)
	f.worker("w")
	_, err := f.Run(t.Context(), f.job("! grep -rq TODO ."))
	f.wantFault(err, false, "the worker w has no grep on its PATH")
}

func TestAWorkerWithAnotherToolchainTakesNothing(t *testing.T) {
	f := newFleet(t)
	f.site.Patience = 6 * time.Second
	node := func(version string) string {
		return write(t.TempDir(), "node", "#!/bin/sh\necho v"+version) + ":/usr/bin:/bin"
	}
	f.worker("old", "PATH="+node("18.0.1"))
	j := f.job("node")
	j.Env, j.Kit.Toolchains = []string{"PATH=" + node("24.1.0")}, []string{"node"}
	_, err := f.Run(t.Context(), j)
	f.wantFault(err, true, " node24.1.0 has answered at ")
	f.wantFault(err, true, "those that do not match are old (slots=1 ")
	f.worker("new", "PATH="+node("24.1.0"))
	f.await("the lane is up again", func() bool {
		result, _ := f.Run(t.Context(), j)
		return result.Worker == "new" && result.Output == "v24.1.0\n"
	})
}

func TestAWorkerWithAnotherStoreSaysSo(t *testing.T) {
	f := newFleet(t)
	f.worker("w", StoreVariable+"="+t.TempDir())
	_, err := f.Run(t.Context(), f.job("true"))
	f.wantFault(err, true, "the worker w does not find the jobs in its store")
}

func TestDamageNeverGivesAResult(t *testing.T) {
	f, cache := newFleet(t), t.TempDir()
	write(f.tree, "file", "sound")
	j := f.job("cat file")
	damage := func(dir string) {
		for _, name := range filesBelow(dir) {
			lo.Must0(os.WriteFile(name, []byte("wrong"), 0o600))
		}
	}
	lo.Must(f.luggage.Load().pack(t.Context(), j, 0))
	f.worker("w", workerVariable+"="+cache)
	for _, dirs := range [][]string{{f.store}, {filepath.Join(cache, "worker-0")}, {f.store, filepath.Join(cache, "worker-0")}} {
		lo.ForEach(dirs, func(dir string, _ int) { damage(dir) })
		time.Sleep(time.Second) // a folder that has just been looked at is trusted for a moment
		if result, err := f.Run(t.Context(), j); err != nil || result.Output != "sound" {
			t.Error(dirs, result, err)
		}
	}
}

func TestTheServerAndTheStoreLearnNothing(t *testing.T) {
	f := newFleet(t)
	f.worker("w")
	const secret = "hush-hush"
	write(f.tree, secret, secret)
	j := f.job(`cat ` + secret + ` -; echo $TOKEN; exit 1`)
	j.Env, j.Stdin = append(j.Env, "TOKEN="+secret), secret
	if result := lo.Must(f.Run(t.Context(), j)); strings.Count(result.Output, secret) != 3 {
		t.Fatal(result)
	}
	var seen [][]byte
	f.await("the history is listed", func() bool {
		for _, h := range lo.Must(lo.Must(sharedServer()).Histories(t.Context(), "WorkflowType='"+batchWorkflow+"' AND TaskQueue='"+f.site.queue(nil)+"'")) {
			if seen = append(seen, lo.Must(h.Marshal())); len(h.Events) > 20 || rig.LargestEvent(h) > 1<<10 {
				t.Errorf("%d events, of up to %d bytes", len(h.Events), rig.LargestEvent(h))
			}
		}
		return len(seen) > 0
	})
	for _, name := range filesBelow(f.store) {
		content, _ := os.ReadFile(name)
		seen = append(seen, content)
	}
	if slices.ContainsFunc(seen, func(data []byte) bool { return bytes.Contains(data, []byte(secret)) }) {
		t.Error("the secret is there to read")
	}
	if f.Close(); len(filesBelow(filepath.Join(f.store, f.site.Name, "jobs"))) > 0 {
		t.Error("jobs are left in the store")
	}
}

func TestAnS3Store(t *testing.T) {
	if _, err := exec.LookPath("rclone"); err != nil {
		t.Skip(err)
	}
	dir, address := write(t.TempDir(), "bucket/.keep", ""), "127.0.0.1:"+rig.FreePort()
	serve := exec.Command("rclone", "serve", "s3", dir, "--addr", address, "--auth-key", "test,password")
	serve.Env = []string{"HOME=" + t.TempDir()}
	defer lo.Must(rig.Start(serve, t.TempDir(), address)).Kill()
	url := "s3://bucket?region=us-east-1&use_path_style=true&endpoint=http://" + address
	env := []string{"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=password", "AWS_EC2_METADATA_DISABLED=true", "HOME=" + t.TempDir()}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	f := startFleet(t)
	f.site.Store = store.New(lo.Must(blob.OpenBucket(t.Context(), url)), f.key, f.site.Patience)
	f.luggage.Load().Store = f.site.Store
	f.worker("w", append(env, StoreVariable+"="+url)...)
	write(f.tree, "file", "by S3")
	result, err := f.Run(t.Context(), f.job("cat file; exit 1"))
	if f.Close(); err != nil || result.Output != "by S3" || len(filesBelow(filepath.Join(dir, "bucket", f.site.Name, "blobs"))) == 0 {
		t.Error(result, err)
	}
}

func TestBatchSize(t *testing.T) {
	for _, c := range []struct {
		waiting, slots int
		usual          time.Duration
		want           int
	}{{1000, 2, 0, 1}, {8, 8, 50 * time.Millisecond, 1}, {8, 8, 10 * time.Millisecond, 5}, {80, 8, 10 * time.Millisecond, 10}, {1000, 2, time.Millisecond, 64}, {1000, 2, 100 * time.Millisecond, 5}, {1000, 2, time.Hour, 1}} {
		if got := batchSize(c.waiting, c.slots, c.usual); got != c.want {
			t.Errorf("%+v: %d", c, got)
		}
	}
}
