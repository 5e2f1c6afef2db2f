package session_test

import (
	"fmt"
	"testing"

	"github.com/mcparley/mcparley/internal/testkit/testcapture"
)

func TestEachMessageOfManyBatchesIsReadAgainAsItself(t *testing.T) {
	const batches = 6 // more than are cached
	script := ""
	for i := range batches {
		script += fmt.Sprintf(`{"from":"client","msg":[{"id":%d,"method":"a"},{"id":%d,"method":"a"}]}`+"\n", 2*i, 2*i+1)
	}
	s := testcapture.Load(t, testcapture.File(t, script))
	for _, row := range []int{0, 2, 1, 4, 6, 3, 8, 10, 0, 11, 5} {
		m, err := s.Message(s.Row(row).Parts[0])
		if err != nil || m.ID.Int() != row || m.Row != row || m.Record.Number != 1+row/2 {
			t.Errorf("row %d is %+v, %v", row, m, err)
		}
	}
}
