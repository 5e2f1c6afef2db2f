package rawjson

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// generic rebuilds a value as encoding/json would.
func generic(v Value) any {
	switch v.Kind() {
	case KindObject:
		object := map[string]any{}
		for key, member := range v.Members() {
			object[key] = generic(member)
		}
		return object
	case KindArray:
		array := []any{}
		for _, item := range v.Items() {
			array = append(array, generic(item))
		}
		return array
	case KindString:
		return v.Text()
	case KindNumber:
		return json.Number(v)
	case KindBoolean:
		return v.IsTrue()
	}
	return nil
}

func FuzzReadsAsTheStandardLibraryDoes(f *testing.F) {
	f.Add(` { "a\\" : [ 1.0 , -2e3,true, null , { } , [ ] , "\"]" ] , "" : {"\u00e9":"\\\\"}, "a":"\ud83d\ude00" }`)
	for _, text := range []string{`[[["`, `[1,]`, `{"a":1,}`, `01`, `1.`, `-`, `1e+`, `tru`, `"\u12g4"`, `"\x"`,
		"\"12345678\t\"", `"é1234567\"" `,
		`"\ud83d\u0041\ude00\ud83d\b\f\n\r\t\/\\"`, `"a\u2028"`, "a\u2029", "a\xff", "a<b"} {
		f.Add(text)
	}
	f.Add(`"` + strings.Repeat("a", 2*blockSize) + `\n"`)
	f.Fuzz(func(t *testing.T, text string) {
		Value(text).Len() // Invalid text may give nonsense, but no panic.
		Value(text).Text()
		if Quote(text) != Marshal(text) {
			t.Errorf("Quote gives %s", Quote(text))
		}
		var split, inner Object
		v, err := Split(text, Step{Into: &split}, Step{[]string{"a"}, &inner})
		if valid := json.Valid([]byte(text)) && utf8.ValidString(text); valid != (err == nil) && !errors.Is(err, ErrTooDeep) {
			t.Fatalf("Parse gives %v", err)
		} else if err != nil {
			return
		}
		var want any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(generic(v), want) {
			t.Errorf("got %#v, want %#v, %v", generic(v), want, err)
		}
		if !slices.Equal(split, v.Object()) || !slices.Equal(inner, v.Object().Get("a").Object()) {
			t.Errorf("Split gives %q and %q", split, inner)
		}
		if canonical := v.Canonical(); canonical.Canonical() != canonical || !json.Valid([]byte(canonical)) {
			t.Errorf("the canonical form is %s", canonical)
		}
	})
}
