package evidence_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/samber/lo"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/seeded"
)

type fataler interface{ Fatal(...any) }

func check(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func read(t fataler, log evidence.Log) evidence.History {
	h, err := log.Read()
	check(t, err)
	return h
}

func alert(words string) evidence.Entry {
	return evidence.Entry{Event: recurve.AlertRaised, Fields: recurve.Event{Alert: words}}
}

// filled returns a log of a run with these alerts, and its bytes.
func filled(t fataler, dir string, alerts ...string) (evidence.Log, []byte) {
	log := evidence.Open(dir)
	check(t, os.RemoveAll(filepath.Dir(log.Path())))
	entries := lo.Map(alerts, func(words string, _ int) evidence.Entry { return alert(words) })
	_, err := log.Append(0, append([]evidence.Entry{{Event: evidence.RunStarted, Fields: evidence.Started{}}}, entries...)...)
	check(t, err)
	data, err := os.ReadFile(log.Path())
	check(t, err)
	return log, data
}

var someText = rapid.SliceOfN(rapid.OneOf(rapid.String(), rapid.Just("\"}\n{\"seq\":1,\"hash\":\"")), 2, 8)

func TestWhatIsAppendedIsRead(t *testing.T) {
	dir := t.TempDir()
	seeded.Check(t, func(t *rapid.T) {
		alerts := someText.Draw(t, "alerts")
		log, _ := filled(t, dir, alerts...)
		h := read(t, log)
		events, err := evidence.Decode[recurve.Event](h.Records.Of(2).Named(recurve.AlertRaised))
		check(t, err)
		if got := lo.Map(events, func(e recurve.Event, _ int) string { return e.Alert }); !slices.Equal(got, alerts) || h.Damage != nil {
			t.Fatalf("read %q, with the damage %v", got, h.Damage)
		}
	})
}

func TestEveryChangeIsDetected(t *testing.T) {
	dir := t.TempDir()
	seeded.Check(t, func(t *rapid.T) {
		log, data := filled(t, dir, someText.Draw(t, "alerts")...)
		lines := slices.Collect(bytes.Lines(data))
		i := rapid.IntRange(1, len(lines)-1).Draw(t, "line")
		switch rapid.SampledFrom([]string{"edit", "swap", "drop", "repeat", "cut", "empty"}).Draw(t, "harm") {
		case "edit":
			lines[i][rapid.IntRange(0, len(lines[i])-2).Draw(t, "byte")] ^= 1
		case "swap":
			lines[i], lines[i-1] = lines[i-1], lines[i]
		case "drop":
			lines = slices.Delete(lines, i, i+1)
		case "repeat":
			lines = slices.Insert(lines, i, lines[i])
		case "cut":
			lines = lines[:i]
		case "empty":
			lines, i = nil, 0
		}
		check(t, os.WriteFile(log.Path(), bytes.Join(lines, nil), 0o644))
		if h := read(t, log); h.Damage == nil || h.Damage.Line < i || h.Damage.Line > i+2 || len(h.Records) != h.Damage.Line-1 {
			t.Fatalf("the damage is %v, after %d records", h.Damage, len(h.Records))
		}
		if _, _ = log.Append(0, alert("more")); read(t, log).Damage == nil {
			t.Fatal("an append has hidden the damage")
		}
	})
}

func TestRewrittenChainIsDetected(t *testing.T) {
	log, _ := filled(t, t.TempDir(), "true")
	_, forged := filled(t, t.TempDir(), "lies")
	check(t, os.WriteFile(log.Path(), forged, 0o644))
	if read(t, log).Damage == nil {
		t.Error("a log that was replaced whole passes")
	}
	check(t, os.Remove(filepath.Join(filepath.Dir(log.Path()), "head")))
	if read(t, log).Damage == nil {
		t.Error("a log without its head passes")
	}
}

func TestTornLineIsSurvived(t *testing.T) {
	dir := t.TempDir()
	seeded.Check(t, func(t *rapid.T) {
		log, data := filled(t, dir, "kept", "torn")
		last := lo.LastOrEmpty(slices.Collect(bytes.Lines(data)))
		part, whole := rapid.IntRange(1, len(last)-1).Draw(t, "bytes"), rapid.IntRange(3, 4).Draw(t, "whole lines")
		check(t, os.WriteFile(log.Path(), slices.Concat(data[:len(data)-(4-whole)*len(last)], last[:part]), 0o644))
		if h := read(t, log); h.Damage != nil || h.Torn != part || len(h.Records) != whole {
			t.Fatalf("%d records, %d bytes torn, and the damage %v", len(h.Records), h.Torn, h.Damage)
		}
		_, err := log.Append(2, alert("after"))
		check(t, err)
		if h := read(t, log); h.Damage != nil || h.Torn != 0 || len(h.Records) != whole+2 || h.Records[whole].Event != evidence.LogMended {
			t.Fatalf("after an append: %+v", h)
		}
	})
}

func TestWritersShareOneChain(t *testing.T) {
	log, _ := filled(t, t.TempDir())
	from := read(t, log).End
	var group sync.WaitGroup
	for i := range 20 {
		group.Go(func() {
			if _, err := log.Append(2, alert(fmt.Sprint(i))); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	news, err := log.Since(from)
	if check(t, err); len(news.Records) != 20 || news.Damage != nil || news.End != read(t, log).End {
		t.Fatalf("since the start: %d records, up to %v, with the damage %v", len(news.Records), news.End, news.Damage)
	}
}

func TestDamagedLogIsSetAside(t *testing.T) {
	log, data := filled(t, t.TempDir(), "one")
	check(t, os.WriteFile(log.Path(), data[:bytes.IndexByte(data, '\n')+1], 0o644))
	if _, err := log.Append(0, alert("two")); !errors.As(err, new(*evidence.Damage)) {
		t.Fatal("a cut log gives", err)
	}
	folder, err := log.SetAside("it was cut")
	check(t, err)
	opened, err := evidence.Decode[evidence.Opened](read(t, log).Records)
	if check(t, err); !slices.Equal(opened, []evidence.Opened{{Format: 1, Previous: filepath.Base(folder), Why: "it was cut"}}) {
		t.Fatal(opened)
	}
}

func TestSecretsAreRedacted(t *testing.T) {
	log := evidence.Open(t.TempDir())
	log.Secrets = []*regexp.Regexp{regexp.MustCompile(`[0-9a-f]{12}`)}
	secrets := []string{"ghp_" + strings.Repeat("x", 36), "0123456789ab", "hunter2hunter2", "line-two-of-the-key", "opensesame"}
	_, err := log.Append(0, evidence.Entry{Event: recurve.TurnEnded, Fields: recurve.Event{
		Commit: "ffffffffffff", Said: secrets[0], Notes: []string{secrets[1], "API_KEY=" + secrets[2], "postgres://me:" + secrets[4] + "@db"},
		Question: &recurve.Question{Text: "-----BEGIN PRIVATE KEY-----\nfirst\n" + secrets[3] + "\n-----END PRIVATE KEY----- and after"},
	}})
	check(t, err)
	data, _ := os.ReadFile(log.Path())
	for _, secret := range secrets {
		if bytes.Contains(data, []byte(secret)) {
			t.Errorf("the log holds %s", secret)
		}
	}
	for _, kept := range []string{"ffffffffffff", "and after", "postgres://me:[redacted]@db"} {
		if !bytes.Contains(data, []byte(kept)) {
			t.Errorf("the log has lost %s", kept)
		}
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	log := evidence.Open(t.TempDir())
	_, err := log.Append(0, evidence.Entry{Event: evidence.LogOpened, Fields: evidence.Opened{Format: evidence.Format + 1}})
	check(t, err)
	if _, err := log.Read(); err == nil || !strings.Contains(err.Error(), "upgrade recurve") {
		t.Fatal(err)
	}
}

func BenchmarkRead(b *testing.B) {
	log, _ := filled(b, b.TempDir(), slices.Repeat([]string{strings.Repeat("word ", 50)}, 100_000)...)
	for b.Loop() {
		if h := read(b, log); len(h.Records.Of(2).Named(evidence.RunStarted)) != 1 {
			b.Fatal("the run is not found")
		}
	}
}
