package demo

import (
	"bufio"
	"fmt"
	"io"
	"time"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

const (
	cityInput = `"inputSchema":{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`
	cacheable = `"ttlMs":60000,"cacheScope":"public"`
	chartView = `"uri":"ui://weather/chart","mimeType":"` + mcp.AppMIME + `"`

	forecastOutput = `"outputSchema":{"type":"object",` +
		`"properties":{"sky":{"type":"string"},"high":{"type":"number"}},"required":["sky","high"]}`
)

// lists holds the results that never change.
var lists = map[string]rawjson.Value{
	mcp.ListTools: `{"tools":[` +
		`{"name":"forecast","description":"Tomorrow's weather in a city.",` + cityInput + `,` + forecastOutput + `},` +
		`{"name":"report","description":"Thirty years of a city's climate. Runs as a task.",` + cityInput + `},` +
		`{"name":"chart","description":"The week's temperatures as a chart.",` + cityInput +
		`,"_meta":{"ui":{"resourceUri":"ui://weather/chart"}}},` +
		`{"name":"plan","description":"What to pack for a trip. Asks you about it first.",` +
		cityInput + `}],` + cacheable + `}`,
	mcp.ListResources: `{"resources":[{"name":"chart",` + chartView + `}],` + cacheable + `}`,
	mcp.ListTemplates: `{"resourceTemplates":[{"name":"climate","description":"A city's seasons.","uriTemplate":"` +
		climateURI + `{city}","mimeType":"text/markdown"}],` + cacheable + `}`,
	mcp.ListPrompts: `{"prompts":[{"name":"briefing","description":"Asks a model for a weather briefing.","arguments":[` +
		`{"name":"city","description":"Where the listeners are.","required":true}]}],` + cacheable + `}`,
}

// weather is a modern server that handles one request at a time.
type weather struct {
	fixed        map[Fault]bool
	pause        func()
	pollInterval time.Duration

	stdout, stderr io.Writer
	reports        []*task
}

func (w *weather) serve(stdin io.Reader) {
	for lines := bufio.NewScanner(stdin); lines.Scan(); {
		request, _ := rawjson.Parse(lines.Text())
		if id := request.Get("id"); id.Exists() {
			fmt.Fprintln(w.stdout, w.handle(request.Get("method").Text(), request.Get("params")).to(id))
		}
	}
}

// reply holds a result or an error object.
type reply struct{ result, failure rawjson.Value }

func (r reply) to(id rawjson.Value) rawjson.Value {
	if r.failure.Exists() {
		return mcp.ErrorResponse(id, r.failure)
	}
	return mcp.Result(id, r.result)
}

func (w *weather) handle(method string, params rawjson.Value) reply {
	tool := params.Get("name").Text()
	hasTasks := params.Get("_meta", mcp.MetaCapabilities, "extensions", w.tasksID()).IsObject()
	aboutTask := method == mcp.GetTask || method == mcp.CancelTask
	switch {
	case method == mcp.Initialize:
		return refusal(mcp.CodeUnsupportedVersion, "Unsupported protocol version",
			`{"supported":["`+mcp.Modern+`"],"requested":`+rawjson.Quote(params.Get("protocolVersion").Text())+`}`)
	case method == mcp.Discover:
		return w.discover()
	case lists[method].Exists():
		return result(mcp.Complete, lists[method])
	case aboutTask && !hasTasks:
		return refusal(mcp.CodeMissingCapability, "This method needs the Tasks extension",
			rawjson.Value(`{"requiredCapabilities":{"extensions":{"`+w.tasksID()+`":{}}}}`))
	case aboutTask:
		return w.handleTask(method, params.Get("taskId").Text())
	case method == mcp.ReadResource:
		return w.read(params.Get("uri").Text())
	case method == mcp.GetPrompt:
		return briefing(params)
	case method == "completion/complete":
		return completeCity(params.Get("argument", "value").Text())
	case method != mcp.CallTool:
		return refusal(mcp.CodeMethodNotFound, "Method not found", "")
	case tool == "forecast":
		return w.forecast()
	case tool == "report" && hasTasks:
		return result(mcp.TaskHandle, w.startReport())
	case tool == "report":
		return w.reportWithoutTask(params.Get("_meta", "progressToken"))
	case tool == "plan":
		return plan(params)
	case tool == "chart":
		return structuredResult(`{"highs":[21.5,22,24.5,23,19.5,18,20.5],"unit":"°C"}`)
	}
	return refusal(mcp.CodeInvalidParams, "Unknown tool", "")
}

func (w *weather) discover() reply {
	extensions := rawjson.Object{{Key: w.tasksID(), Value: "{}"}, {Key: mcp.UI, Value: "{}"}}
	return result(mcp.Complete, `{"supportedVersions":["`+mcp.Modern+`"],`+
		`"capabilities":{"tools":{},"resources":{},"prompts":{},"completions":{},"extensions":`+extensions.Value()+`},`+
		`"_meta":{"`+mcp.MetaServerInfo+`":{"name":"weather","version":"2.1"}},`+cacheable+`}`)
}

func result(resultType string, members rawjson.Value) reply {
	object := rawjson.Object{{Key: "resultType", Value: rawjson.Quote(resultType)}}
	return reply{result: append(object, members.Object()...).Value()}
}

func refusal(code int, message string, data rawjson.Value) reply {
	return reply{failure: mcp.ErrorObject(code, message, data)}
}

func textContent(text string) rawjson.Value {
	return `"content":[{"type":"text","text":` + rawjson.Quote(text) + `}]`
}

func textResult(text string) reply { return result(mcp.Complete, `{`+textContent(text)+`}`) }

// structuredResult repeats the data as text, for a host that reads only content.
func structuredResult(data rawjson.Value) reply {
	return result(mcp.Complete, `{`+textContent(string(data))+`,"structuredContent":`+data+`}`)
}
