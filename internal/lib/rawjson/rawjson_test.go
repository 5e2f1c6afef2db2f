package rawjson

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for text, want := range map[string]error{
		` {"a": 1}` + "\r\n": nil,
		`{"a":`:              ErrInvalid,
		`{} {}`:              ErrInvalid,
		"\"\xff\"":           ErrInvalid,
		"":                   ErrInvalid,
		nested(MaxDepth):     nil,
		nested(MaxDepth + 1): ErrTooDeep,
		`"\"` + strings.Repeat("[", 2*MaxDepth) + `"`: nil,
	} {
		if _, err := Parse(text); !errors.Is(err, want) {
			t.Errorf("Parse(%.20q) = %v, want %v", text, err, want)
		}
	}
}

func TestPointersReachKeysWithSlashesAndDots(t *testing.T) {
	document := Value(`{"a.b/c": [{"~": 9007199254740993}, {"~": "x"}, {}], "d": 1, "d": 2}`)
	pointer := Pointer("").To("a.b/c", "0", "~")
	if pointer != "/a.b~1c/0/~0" || document.At(pointer) != "9007199254740993" {
		t.Errorf("%s holds %s", pointer, document.At(pointer))
	}
	if got := document.Get("d"); got != "2" || document.Object().Get("d") != "2" {
		t.Errorf("the last of two equal keys counts, got %s", got)
	}
}

func TestSplitFollowsTheLastMemberOfEachStep(t *testing.T) {
	var outer, body, meta Object // Each case finds the members of another in them.
	for text, want := range map[Value][2]Value{
		`{"a" : {"x":[{}], "m": {"k":"}"} } ,"z":1}`: {`{"x":[{}],"m":{"k":"}"}}`, `{"k":"}"}`},
		`{"a":{"m":{"k":1}},"b":{"n":2}}`:            {`{"n":2}`, `{}`},
		`{"a":{"m":{"k":1}},"b":[{"m":{"k":2}}]}`:    {`{}`, `{}`},
		`{"m":{"k":1},"x":{"a":{"m":{"k":1}}}}`:      {`{}`, `{}`},
	} {
		_, err := Split(string(text), Step{Into: &outer}, Step{[]string{"a", "b"}, &body}, Step{[]string{"m"}, &meta})
		if got := [2]Value{body.Value(), meta.Value()}; err != nil || got != want || !slices.Equal(outer, text.Object()) {
			t.Errorf("%s splits into %s and %s: %v", text, outer, got, err)
		}
	}
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		left, right Value
		want        bool
	}{
		{`{"a":1,"b":"é"}`, `{ "b": "\u00e9", "a": 1.0 }`, true},
		{`1500`, `1.5e3`, true},
		{`0.10`, `1e-1`, true},
		{`9007199254740993`, `9007199254740992`, false},
		{`1e999999999`, `1e999999998`, false},
		{`[1,2]`, `[2,1]`, false},
		{`1`, `"1"`, false},
		{`null`, ``, false},
	} {
		if got := c.left.Equal(c.right); got != c.want {
			t.Errorf("%s equals %s: %v", c.left, c.right, got)
		}
	}
}

func TestDiffDescendsIntoObjectsOnly(t *testing.T) {
	got := Diff(`{"same":1,"list":[1,2],"deep":{"a":1,"b":2},"left":{"x":1}}`,
		`{"same":1.0,"list":[1,3],"deep":{"a":1,"b":3}}`)
	want := []Difference{{"/deep/b", "2", "3"}, {"/left", `{"x":1}`, ""}, {"/list", "[1,2]", "[1,3]"}}
	if !slices.Equal(got, want) {
		t.Errorf("Diff = %v", got)
	}
}

func TestWithKeepsOrderAndText(t *testing.T) {
	original := Value(`{"b":1.50,"a":"<","c":3}`).Object()
	if got := original.With("a", "2").With("c", "").With("d", "[]").Value(); got != `{"b":1.50,"a":2,"d":[]}` {
		t.Errorf("got %s", got)
	}
	if got := original.Value(); got != `{"b":1.50,"a":"<","c":3}` {
		t.Errorf("the original became %s", got)
	}
}

func TestRewriteKeepsEveryOtherByte(t *testing.T) {
	for text, want := range map[Value]Value{
		`{ "a" : 1 ,"b":[1], "c":1.0 }`: `{ "A" : 22 ,"b":[1], "c":1.0 }`,
		`[ 1, "1" ,1]`:                  `[ 22, "1" ,22]`,
		`{}`:                            `{}`,
		`1`:                             `1`,
	} {
		got := text.Rewrite(func(key, child Value) (Value, Value) {
			if key == `"a"` {
				key = `"A"`
			}
			if child == "1" {
				child = "22"
			}
			return key, child
		})
		if got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestHasChildren(t *testing.T) {
	for text, want := range map[Value]bool{
		``: false, `"ab"`: false, `[]`: false, `[ ]`: false, "{\n}": false, `[0]`: true, `[ [] ]`: true, `{"":0}`: true,
	} {
		if got := text.HasChildren(); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestEveryPlaceInALongStringIsChecked(t *testing.T) {
	plain := strings.Repeat("a", 3*blockSize+9)
	for part, valid := range map[string]bool{
		`\"`: true, `\u00e9`: true, "é": true, "\x7f": true,
		`"`: false, `\x`: false, "\n": false, "\x1f": false, "\xc3": false,
	} {
		for at := range len(plain) + 1 {
			if _, err := Parse(`"` + plain[:at] + part + plain[at:] + `"`); (err == nil) != valid {
				t.Fatalf("%q after %d bytes: got %v", part, at, err)
			}
		}
	}
	for length := range len(plain) {
		if _, err := Parse(`"` + plain[:length]); err == nil {
			t.Fatalf("a string of %d bytes needs no end", length)
		}
	}
}

func TestALongTextIsQuotedAsAShortOneIs(t *testing.T) {
	for before := maxEncodedAtOnce - 8; before <= maxEncodedAtOnce; before++ {
		text := strings.Repeat("a", before) + "😀\u2028\n\xf0\x9f" + strings.Repeat(`"é`, maxEncodedAtOnce)
		if Quote(text) != Marshal(text) {
			t.Errorf("it differs with %d bytes before the first long character", before)
		}
	}
}
