package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/hint"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/spelling"
	"github.com/mcparley/mcparley/session/live/client"
)

const maxNearestTools = 3

// CallError says that the server failed a call. Its lines are the server's error, and then the likely causes.
type CallError struct{ Err error }

func (e *CallError) Error() string { return e.Err.Error() }
func (e *CallError) Unwrap() error { return e.Err }

// clientCapabilities are those that Answers can supply.
// Before 2026-07-28 no error code says that one is missing, so the server's message is matched too.
var clientCapabilities = []struct {
	name    string
	kind    client.InputKind
	hint    hint.Kind
	message func() *regexp.Regexp
}{
	{"elicitation", client.FormInput, hint.Elicit, lazy.Regexp(`(?i)support.*elicit|elicit.*support`)},
	{"sampling", client.SamplingInput, hint.Sample, lazy.Regexp(`(?i)support.*sampling|sampling.*support`)},
	{"roots", client.RootsInput, hint.Roots, lazy.Regexp(`(?i)support.*roots|roots.*support`)},
}

// diagnose adds the likely causes to the failure of a call.
func diagnose(ctx context.Context, c *client.Client, call CallOptions, result rawjson.Value, failure error) error {
	causes := missingCapabilities(call.Answers, result, failure)
	if causes == nil && call.Request.Method == mcp.CallTool {
		causes = append(causes, compareWithToolList(ctx, c, call.Request.Params))
	}
	return &CallError{Err: errors.Join(failure, errors.Join(causes...))}
}

func missingCapabilities(answers Answers, result rawjson.Value, failure error) (causes []error) {
	var required rawjson.Value
	if refusal, ok := errors.AsType[*client.Error](failure); ok && refusal.Code == mcp.CodeMissingCapability {
		required = refusal.Data.Get("requiredCapabilities")
	}
	for id, settings := range required.Get("extensions").Members() {
		extension := rawjson.Object{}.With(id, settings).Value()
		cause := fmt.Errorf("the server requires the extension %s", id)
		causes = append(causes, hint.WithValue(cause, hint.RequiredExtension, string(extension)))
	}
	serverText := failure.Error() + string(result)
	for _, capability := range clientCapabilities {
		needed := required.Get(capability.name).Exists() || capability.message().MatchString(serverText)
		if needed && !slices.Contains(answers.kinds(), capability.kind) {
			causes = append(causes, hint.With(fmt.Errorf("the server needs %s", capability.name), capability.hint))
		}
	}
	return causes
}

// compareWithToolList looks for a wrong name or a missing argument.
// It runs after the call, since a server may have tools that it does not list.
func compareWithToolList(ctx context.Context, c *client.Client, params rawjson.Value) error {
	if c.List(mcp.ListTools) == nil && c.Refresh(ctx, mcp.ListTools) != nil {
		return nil
	}
	name := params.Get("name").Text()
	var names []string
	for _, tool := range c.List(mcp.ListTools) {
		listed := tool.Get("name").Text()
		if listed == name {
			return checkArguments(tool, params.Get("arguments").Object())
		}
		names = append(names, listed)
	}
	if len(names) == 0 { // A refusal also gives an empty list.
		return errors.New("the server lists no tools, or refused tools/list")
	}
	nearest := spelling.Nearest(name, names, maxNearestTools)
	cause := fmt.Errorf("the server lists no tool %q; the nearest: %s", name, strings.Join(nearest, ", "))
	return hint.With(cause, hint.MoreTools)
}

func checkArguments(tool rawjson.Value, arguments rawjson.Object) error {
	missing := missingArguments(tool.Get("inputSchema"), arguments)
	if missing == nil {
		return nil
	}
	cause := fmt.Errorf("the arguments do not match the schema of %s", tool.Get("name").Text())
	return hint.WithValue(cause, hint.Arguments, string(missing.Value()))
}

// missingArguments returns the JSON type of each property that is required and absent,
// or is given as a string though the schema has another type.
func missingArguments(schema rawjson.Value, values rawjson.Object) (types rawjson.Object) {
	required := schema.Get("required").Texts()
	for key, property := range schema.Get("properties").Members() {
		value := values.Get(key)
		jsonType := cmp.Or(property.Get("type").Text(), "string")
		isAbsent := !value.Exists() && slices.Contains(required, key)
		isMistyped := value.IsString() && jsonType != "string"
		if isAbsent || isMistyped {
			types = append(types, rawjson.Member{Key: key, Value: rawjson.Quote(jsonType)})
		}
	}
	return types
}
