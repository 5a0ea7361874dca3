package admission_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/admission"
)

var errLost = errors.New("lost")

// In a transcript, each question is followed by what was typed, and the last words give the end.
func TestInterviews(t *testing.T) {
	for _, c := range []struct{ typed, want string }{
		{"sound,sound", "R1 1/2 sound, R2 2/2 sound, ADMIT, 2 saved"},
		{"skip,a,sound", "R1 1/2 skip, R2 2/2 a, R2 1/1 sound, REFUSE-AND-INTERVIEW, 2 saved"},
		{"sound,a,c,d,e", "R1 1/2 sound, R2 2/2 a, R2 1/1 c, R2 1/1 d, R2 1/1 e, REFUSE-NOT-GATEABLE stalled, 5 saved"},
		{"sound,a,c,d,skip", "R1 1/2 sound, R2 2/2 a, R2 1/1 c, R2 1/1 d, R2 1/1 skip, REFUSE-AND-INTERVIEW, 4 saved"},
		{"sound,a,c,d,stop", "R1 1/2 sound, R2 2/2 a, R2 1/1 c, R2 1/1 d, R2 1/1 stop, REFUSE-AND-INTERVIEW, 4 saved"},
		{"sound,hangs up", "R1 1/2 sound, R2 2/2 hangs up, REFUSE-NOT-GATEABLE, 1 saved: lost"},
		{"sound,unsaved", "R1 1/2 sound, R2 2/2 unsaved, REFUSE-NOT-GATEABLE, 2 saved: lost"},
		{"sound,unrated", "R1 1/2 sound, R2 2/2 unrated, , 2 saved: lost"},
		{"sound,a ` b", "R1 1/2 sound, R2 2/2 a ` b, REFUSE-NOT-GATEABLE, 1 saved: line 2: the reply would change how this line is read; edit the line yourself"},
	} {
		typed, saves, got := strings.Split(c.typed, ","), []*admission.Goal{parse(t, "- R1: loose\n- R2: a lone `")}, ""
		failsOn := func(word, text string) error { return lo.Ternary(strings.Contains(text, word), errLost, nil) }
		goal, report, err := admission.Interview{
			Rater: raterFunc(func(all []admission.Assertion) ([]admission.Rating, error) {
				return lo.Must(byWord(all)), failsOn("unrated", fmt.Sprint(all))
			}),
			Save: func(g *admission.Goal) error { saves = append(saves, g); return failsOn("unsaved", string(g.Bytes())) },
			Ask: func(_ context.Context, f admission.Finding, n, of int) (admission.Reply, error) {
				said := lo.FirstOr(typed, "stop")
				typed, got = lo.Drop(typed, 1), got+fmt.Sprintf("%s %d/%d %s, ", f.ID, n, of, said)
				return admission.ParseReply(said), lo.Ternary(said == "stop", admission.ErrStop, failsOn("hangs up", said))
			},
		}.Run(t.Context(), saves[0])
		got += fmt.Sprint(report.Verdict, lo.Ternary(report.Stalled, " stalled", ""), ", ", len(saves)-1, " saved", lo.Ternary(err == nil, "", fmt.Sprint(": ", err)))
		if got != c.want || goal != lo.LastOrEmpty(saves) {
			t.Errorf("got  %s\nwant %s, and the goal that was saved last", got, c.want)
		}
	}
}

func TestAmend(t *testing.T) {
	type replies = map[string]admission.Reply
	for _, c := range []struct {
		goal    string
		replies replies
		want    string
	}{
		{"- R3: a\n- R1: b\n- R2: c", replies{"R1": {Answer: "x"}, "R2": {Background: true}, "R3": {Answer: "y"}}, "- R3: a [clarified: y]\n- R1: b [clarified: x]\n- R2: c [background]"},
		{"R1: a [clarified: x] [NEEDS CLARIFICATION] b", replies{"R1": {Answer: "y"}}, "R1: a [clarified: x] [clarified: y] b"},
		{"R1: a\u00a0b\u200b c", replies{"R1": {Answer: "y"}}, "R1: a\u00a0b\u200b c [clarified: y]"},
		{"R1: a", replies{"R2": {}}, `the goal has no assertion "R2"`},
		{"R1: a", replies{"R1": {Answer: strings.Repeat("x", admission.MaxAssertionSize)}}, "line 1: this assertion is longer than 8 KiB; split it, or put data in a code block"},
	} {
		amended, err := parse(t, c.goal).Amend(c.replies)
		got := fmt.Sprint(err)
		if err == nil {
			got = string(amended.Bytes())
		}
		if got != c.want {
			t.Errorf("%q becomes %q, want %q", c.goal, got, c.want)
		}
	}
}

func TestAFileOfReplies(t *testing.T) {
	goal := parse(t, "- R1: a\n- R2: b\n- R3: c")
	got, err := goal.Replies([]byte("# Answers\n\n- R1: under  3 ms\r\nR2: [b]\nR3: skip\nR4: background\n"))
	if want := map[string]admission.Reply{"R1": {Answer: "under 3 ms"}, "R2": {Background: true}, "R3": {}}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for text, want := range map[string]string{
		"\nR1":          "line 2: this line is no answer",
		"the first: so": "line 1: this line is no answer",
		"R1: x\nR1: y":  "line 2: R1 is answered twice",
		"R4: x":         `line 1: the goal has no assertion "R4"`,
		"R1: \xff":      "line 1: this is not UTF-8 text",
	} {
		if _, err := goal.Replies([]byte(text)); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
