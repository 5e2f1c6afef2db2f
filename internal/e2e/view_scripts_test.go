package e2e

// The parts of a view's script.
const (
	viewPlumbing = `const answers = [];
const post = (message) => parent.postMessage({jsonrpc: "2.0", ...message}, "*");
const ask = (method, params) => new Promise((resolve) => post({id: answers.push(resolve), method, params}));
addEventListener("message", ({data}) => {
  if (data.method === "ui/notifications/tool-result") drawRows(data.params.structuredContent);
  if (data.method === "ui/resource-teardown") post({id: data.id, result: {}});
  if (!data.method) answers[data.id - 1](data);
});
`
	viewDraws = `async function drawRows(first) {
  const second = (await ask("tools/call", {name: "chart", arguments: first.arguments})).result.structuredContent;
  document.body.append("calls " + first.call + " and " + second.call);
  post({method: "ui/notifications/size-changed", params: {height: 60}});
}
`
	viewThrows      = "function drawRows(result) { document.body.append(result.rows.length); }\n"
	viewInitializes = `ask("ui/initialize", {
  protocolVersion: "2026-01-26", appInfo: {name: "sales", version: "1"}, appCapabilities: {},
})`
	viewConfirms = `.then(({result}) => result && post({method: "ui/notifications/initialized"}));`

	healthyView  = viewPlumbing + viewDraws + viewInitializes + viewConfirms
	throwingView = viewPlumbing + viewThrows + viewInitializes + viewConfirms
)
