package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/client"
	"github.com/mcparley/mcparley/session/internal/recorded"
)

// inputs collects the input that the recorded client gave.
type inputs struct {
	asked  map[inputKey]rawjson.Value // the requests for input that await an answer
	latest int                        // the latest call that was learnt from
	given  []answer
}

type inputKey struct {
	story int
	key   string
}

// answers gives that input to the server in one run.
type answers struct {
	mu    sync.Mutex
	given []answer
	row   int // of the step under way
}

type answer struct {
	row, story int
	method     string
	question   rawjson.Value
	result     rawjson.Value // absent if the client refused
	used       bool
}

// learn collects the answers in a row: to a legacy server's request, or to earlier inputRequests.
func (a *inputs) learn(row session.Row, first, reply *decode.Message) {
	if row.From == capture.Client && row.Story == row.Index {
		a.latest = row.Index
	}
	story := row.Story
	if story == row.Index { // A legacy server's request does not say which call it is for.
		story = a.latest
	}
	add := func(request, result rawjson.Value) {
		method := request.Get("method").Clone().Text()
		a.given = append(a.given, answer{row: row.Index, story: story, method: method, question: question(request.Get("params")), result: result.Clone()})
	}
	if row.From == capture.Server {
		if reply != nil && !reply.Record.Redacted && !reply.Record.Bodiless {
			add(first.Raw, reply.Raw.Get("result"))
		}
		return
	}
	for key, result := range first.Body.Get("inputResponses").Members() {
		if request := a.asked[inputKey{row.Story, key}]; request.Exists() && !first.Record.Redacted {
			add(request, result)
		}
	}
	if reply != nil {
		for key, request := range reply.Body.Get("inputRequests").Members() {
			a.asked[inputKey{row.Story, strings.Clone(key)}] = request.Clone()
		}
	}
}

// question leaves out of a request for input what the server mints.
func question(params rawjson.Value) rawjson.Value {
	return recorded.Question("", params.Object().With("elicitationId", "").With("url", ""))
}

func (a *answers) expect(row int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.row = row
}

func (a *answers) Serves() []client.InputKind {
	return []client.InputKind{client.FormInput, client.URLInput, client.SamplingInput, client.RootsInput}
}

var methods = map[client.InputKind]string{
	client.FormInput: protocol.Elicit, client.URLInput: protocol.Elicit, client.SamplingInput: protocol.Sample, client.RootsInput: protocol.ListRoots,
}

// Answer prefers the next unused answer to the same question, then any to it, then one of the kind that this call was given.
func (a *answers) Answer(_ context.Context, input client.Input) (rawjson.Value, error) {
	method, asked := methods[input.Kind], question(input.Params)
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, fits := range []func(answer) bool{
		func(c answer) bool { return c.question == asked && !c.used && c.row >= a.row },
		func(c answer) bool { return c.question == asked },
		func(c answer) bool { return !c.used && c.story == a.row },
	} {
		if i := slices.IndexFunc(a.given, func(c answer) bool { return c.method == method && fits(c) }); i >= 0 {
			if a.given[i].used = true; !a.given[i].result.Exists() {
				return "", errors.New("the recorded client refused this request for input")
			}
			return a.given[i].result, nil
		}
	}
	return "", fmt.Errorf("the server asks for %s input, to which the capture holds no answer", input.Kind)
}
