package heap

import "testing"

func TestOnlyAHeapFullOfPointersMayGrowMuch(t *testing.T) {
	const mib = 1 << 20
	for name, test := range map[string]struct {
		live, scannable uint64
		want            int
	}{
		"nothing yet":       {0, 0, 600},
		"an index":          {96 * mib, 3 * mib, 25},
		"a very long index": {900 * mib, 3 * mib, 10},
		"many connections":  {200 * mib, 150 * mib, 50},
	} {
		if got := percent(test.live, test.scannable); got != test.want {
			t.Errorf("%s: got %d%%, want %d%%", name, got, test.want)
		}
	}
}
