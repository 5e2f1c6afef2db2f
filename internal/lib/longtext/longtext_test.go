package longtext

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestTextsOfAnyLengthComeOutWholeAndStaySo(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	var buffer Buffer
	var got, want []string
	for _, length := range []int{0, 1, maxReusedBytes, 300, maxReusedBytes + 200_000, 70_000} {
		text := make([]byte, length)
		_, _ = random.Read(text)
		for part := range slices.Chunk(text, 60_001) {
			buffer.Add(part)
		}
		if buffer.Len() != length {
			t.Errorf("the length is %d, want %d", buffer.Len(), length)
		}
		got = append(got, buffer.Take([]byte("\n")))
		want = append(want, string(text)+"\n")
	}
	if !slices.Equal(got, want) {
		t.Error("a text was changed")
	}
}

func TestReadDoesNotRelyOnTheExpectedLength(t *testing.T) {
	broken := errors.New("broken")
	for _, expected := range []int64{-1, 0, 2, 5, 1 << 60} {
		source := io.MultiReader(strings.NewReader("hel"), strings.NewReader("lo"), iotest.ErrReader(broken))
		if text, err := Read(source, expected); text != "hello" || !errors.Is(err, broken) {
			t.Errorf("expecting %d bytes, got %q and %v", expected, text, err)
		}
	}
}
