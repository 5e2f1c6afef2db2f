package session

import (
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// index is all that stays in memory of each frame and row. It holds no pointers, which spares the garbage collector.
type index struct {
	frames  paged[frameEntry]
	entries paged[entry]
	ended   map[int32]bool    // by connection
	batches map[int32][]int32 // the rows of a frame's messages after the first
	words   []string
	wordIDs map[string]word
}

// mostWords bounds the strings that the index keeps.
var mostWords = 100_000

// word stands for a string that many entries share.
type word uint32

const (
	unkept     word = 1 // for each further string; Row reads such a name again from the file
	unkeptText      = "…"
)

type frameEntry struct {
	offset int64
	length uint32
	row    int32
}

// part locates a message: its frame, and its position in a batch counting from 1.
type part struct{ frame, item int32 }

type entry struct {
	time, end, storyEnd         time.Duration
	first, reply                part
	head                        int32 // a frame with only the HTTP response's status and headers
	story, conn                 int32
	bytes                       uint32
	from, method, name, outcome word
	uses, brings                word // extensions, each after a line break
	kind                        decode.Kind
	status                      Status
	news, continued, rewritten  bool
}

func newIndex() index {
	return index{ended: map[int32]bool{}, batches: map[int32][]int32{}, words: []string{"", unkeptText}, wordIDs: map[string]word{"": 0}}
}

func (x *index) intern(text string) word {
	id, known := x.wordIDs[text]
	if !known && len(x.words) >= mostWords {
		return unkept
	} else if !known {
		id, text = word(len(x.words)), strings.Clone(text)
		x.words, x.wordIDs[text] = append(x.words, text), id
	}
	return id
}

func (x *index) addFrame(span capture.Span) {
	x.frames.add(frameEntry{span.Offset, uint32(span.Length), -1})
}

func (x *index) add(m *decode.Message, status Status, outcome string) {
	if m.Conn.Ended {
		x.ended[int32(m.Conn.Number)] = true
	}
	here := part{frame: int32(m.Frame)}
	if m.Pointer != "" {
		here.item = int32(rawjson.Value(m.Pointer[1:]).Int() + 1)
	}
	if frame := x.frames.at(m.Frame - 1); frame.row < 0 {
		frame.row = int32(m.Entry)
	} else {
		x.batches[here.frame] = append(x.batches[here.frame], int32(m.Entry))
	}
	if m.Entry == x.entries.len {
		x.begin(m, here, status, outcome)
	} else {
		x.extend(m, here, status, outcome)
	}
	e := x.entries.at(m.Entry)
	e.bytes += uint32(len(m.Raw) + len(m.Record.Text))
	e.news, e.rewritten = e.news || m.News, e.rewritten || m.Record.Original.Exists()
	x.noteExtensions(e, m)
	if m.Story != m.Entry {
		e.story = int32(m.Story)
		x.carryOn(x.entries.at(m.Story), m, status, outcome)
	}
	if call := m.Concerns; call != nil && call.Cancelled != nil && x.entries.at(call.Entry).status == Pending {
		cancelled := x.entries.at(call.Entry)
		cancelled.status, cancelled.outcome, cancelled.end = Cancelled, x.intern("cancelled"), m.Record.Time
	}
}

func (x *index) begin(m *decode.Message, here part, status Status, outcome string) {
	method, name := title(m)
	x.entries.add(entry{
		time: m.Record.Time, first: here, story: int32(m.Entry), conn: int32(m.Conn.Number), kind: m.Kind, status: status,
		from: x.intern(string(m.From)), method: x.intern(method), name: x.intern(name), outcome: x.intern(outcome),
	})
}

func (x *index) extend(m *decode.Message, here part, status Status, outcome string) {
	e := x.entries.at(m.Entry)
	if m.Call == nil && status != Failed && e.kind == decode.Request {
		if e.head == 0 {
			e.head = here.frame
		}
		return
	}
	e.reply, e.end = here, m.Record.Time
	if m.Call != nil || status == Failed || e.kind == decode.Transport {
		e.status, e.outcome = status, x.intern(outcome)
	}
}

// carryOn lets the first row of a story show where the story stands.
func (x *index) carryOn(root *entry, m *decode.Message, status Status, outcome string) {
	root.continued, root.storyEnd = true, m.Record.Time
	if status, outcome, decisive := storyOutcome(m, root.status, status, outcome); decisive {
		root.status, root.outcome = status, x.intern(outcome)
	}
}

func (x *index) noteExtensions(e *entry, m *decode.Message) {
	note := func(list *word, id string) {
		const longestList = 4096 // bytes
		if text := x.words[*list]; len(text) < longestList && !strings.Contains(text+"\n", "\n"+id+"\n") {
			if longer := x.intern(text + "\n" + id); longer != unkept {
				*list = longer
			}
		}
	}
	for _, mark := range m.Marks {
		note(&e.uses, mark.Extension.ID)
	}
	if id := usedByCall(m); id != "" {
		note(&e.uses, id)
	}
	if m.News {
		for _, advertisement := range m.Declared.Advertisements {
			note(&e.brings, advertisement.ID)
		}
	}
}
