package e2e

import (
	"testing"
)

// typedServer has one tool with an outputSchema, and answers a call with its first argument.
const typedServer = `
while read -r line; do
	id=${line#*\"id\":}; id=${id%%[,\}]*}
	case $line in
	*'"initialize"'*) reply='"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},'\
'"serverInfo":{"name":"typed","version":"1"}}';;
	*tools/list*) reply='"result":{"tools":[{"name":"count","inputSchema":{"type":"object"},'\
'"outputSchema":{"type":"object","properties":{"n":{"type":"number"}}}}]}';;
	*tools/call*) reply="\"result\":$1";;
	*notifications/*) continue;;
	*) reply='"error":{"code":-32601,"message":"unknown method"}';;
	esac
	echo "{\"jsonrpc\":\"2.0\",\"id\":$id,$reply}"
done`

func TestCallFailsOnAResultThatOfficialClientsRefuse(t *testing.T) {
	needShell(t)
	u := newUser(t)
	server := u.write("server.sh", typedServer)
	for _, c := range []struct {
		result string
		status int
		says   string
	}{
		{`{"content":[],"structuredContent":{"n":1}}`, 0, ""},
		{`{"content":[],"structuredContent":{"n":1},"is_error":true}`, 0, `Rename "is_error" to "isError"`},
		{`{"content":[],"structuredContent":{"n":"one"}}`, 1, "must be of type number"},
		{`{"content":[]}`, 1, "has no structuredContent"},
		{`{"content":"one","structuredContent":{"n":1}}`, 1, "must be an array"},
	} {
		stdout, stderr := u.run(c.status, "call", "--format", "json", "count", "--", "sh", server, c.result)
		u.sees(stdout, c.result)
		u.sees(stderr, c.says)
	}
}
