package spelling

import (
	"slices"
	"testing"
)

func TestHowAlikeTwoNamesAre(t *testing.T) {
	for _, c := range []struct {
		written, intended   string
		same, typo, isClose bool
	}{
		{"input_schema", "inputSchema", true, true, true},
		{"agrs", "args", false, true, true},
		{"header", "headers", false, true, true},
		{"includeTools", "excludeTools", false, false, true},
		{"structuredContnets", "structuredContent", false, false, true},
		{"structurdContents", "structuredContent", false, true, true},
		{"read", "load", false, false, false},
		{"天气", "城市", false, false, false},
		{"Größe", "GRÖßE", true, true, true},
		{"", "a", false, true, false},
	} {
		got := [3]bool{IsSame(c.written, c.intended), IsTypo(c.written, c.intended), IsClose(c.written, c.intended)}
		if got != [3]bool{c.same, c.typo, c.isClose} {
			t.Errorf("%q for %q: same, typo and close are %v", c.written, c.intended, got)
		}
	}
}

func TestChoosingAmongNames(t *testing.T) {
	names := []string{"forecast", "count", "chart"}
	if got := Nearest("chrat", names, 2); !slices.Equal(got, []string{"chart", "count"}) {
		t.Errorf("the nearest are %q", got)
	}
	for written, want := range map[string]string{"chrat": "chart", "Fore_casts": "forecast", "weather": ""} {
		if got := Closest(written, names); got != want {
			t.Errorf("%q: got %q", written, got)
		}
	}
}
