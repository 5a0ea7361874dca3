package engine

import (
	"strings"
	"testing"
	"time"

	"github.com/recurve-go/recurve/world/job"
)

const secret = "SECRETOFTHISINVOCATION"

// watched is a watch that has read the pieces, as a pipe would hand them over.
func watched(pieces ...string) *watch {
	w := &watch{secret: []byte(secret), limit: func(Pick) time.Duration { return time.Hour }, cancel: func() {}, pace: &job.Pace{}, busy: map[Pick]time.Time{}}
	for _, piece := range pieces {
		_, _ = w.Write([]byte(piece))
	}
	w.stop()
	return w
}

func TestAnEventFollowsOutputOfAnyLengthWithNoLineEnd(t *testing.T) {
	const event = secret + `{"event": "end", "name": "test_noisy", "verdict": "failed"}` + "\n"
	for _, size := range []int{10, longestLine - 5, longestLine, longestLine + 1} {
		noise := strings.Repeat("x", size-1) + "!"
		for cut := range len(event) {
			w := watched(noise+event[:cut], event[cut:])
			if len(w.events) != 1 || w.events[0].Name != "test_noisy" || w.events[0].Verdict != "failed" {
				t.Fatalf("after %d bytes, and cut at %d, the events are %+v", size, cut, w.events)
			}
			if want := noise[max(0, size-mostPrinted):]; w.printed.String() != want {
				t.Fatalf("after %d bytes, and cut at %d, the output is not the end of what was printed", size, cut)
			}
		}
	}
}

func TestALongEventFollowsLongOutput(t *testing.T) {
	long := strings.Repeat("x", longestLine+1)
	w := watched(long+secret[:5], secret[5:]+`{"event": "end", "output": "`, long, long, `"}`+"\n")
	if len(w.events) != 1 || w.events[0].Output != long+long {
		t.Errorf("%d events, or not the whole one", len(w.events))
	}
}
