package words

import (
	"testing"
	"time"
)

func TestWords(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Count(0, "tool"), "0 tools"},
		{Count(1, "tool"), "1 tool"},
		{List(nil), ""},
		{List([]string{"a", "b", "c"}), "a, b and c"},
		{Clip("aé", 3), "aé"},
		{Clip("aéb", 2), "a…"},
		{Duration(999 * time.Microsecond), "999µs"},
		{Duration(time.Minute - time.Millisecond), "59.9s"},
		{Duration(61 * time.Second), "1m01s"},
		{Duration(25 * time.Hour), "25h00m"},
		{Size(999), "999 B"},
		{Size(4200), "4.2 kB"},
		{Age(47 * time.Hour), "47h ago"},
		{Age(48 * time.Hour), "2d ago"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
