package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/hint"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/ops"
)

// hintWords is the advice for each kind of hint. {value} stands for the hint's value.
var hintWords = map[hint.Kind]string{
	hint.Timeout:    "if it is only slow, raise --timeout",
	hint.ServeStdio: "check that the command serves MCP on stdio (some servers need --stdio)",
	hint.Protocol:   "try --protocol {value}",
	hint.OtherProtocol: "try another --protocol, " +
		"or run `mcparley probe` to find the part that the server refuses",
	hint.AnyProtocol:      "leave out --protocol, and mcparley chooses a version",
	hint.Extension:        "--with advertises an extension",
	hint.Token:            `if you have a token, try --header "Authorization: Bearer <token>"`,
	hint.CheckToken:       "check that the credentials given with --header are current and allow this request",
	hint.CheckMCPHeaders:  "check that no gateway or --header changes the Mcp-* headers",
	hint.Header:           "or give --header '{value}: VALUE'",
	hint.HeaderNotEnv:     "to send a header, use --header",
	hint.Env:              "give --env {value}=VALUE",
	hint.EnvNotHeader:     "--header is for a URL; for a spawned server, use --env",
	hint.Config:           "name a config file with --config FILE",
	hint.DefaultEndpoints: "or add --auth browser to use the default endpoints",
	hint.SignInWithoutTTY: "add --auth browser to wait for a browser anyway, or use --auth client-credentials",
	hint.OtherAuth:        "choose another flow with --auth",
	hint.ClientID:         "give --client-id if you have one",
	hint.ClientIDOrMetadata: "give --client-id, " +
		"or --client-metadata with the URL of a metadata document",
	hint.RegisterClient:   "register a client there, and give --client-id and --redirect-uri",
	hint.RedirectURI:      "choose another address with --redirect-uri",
	hint.Issuer:           "if you trust that authorization server, name it with --issuer {value}",
	hint.Scope:            "--scope chooses the scopes to ask for",
	hint.SignInAgain:      "add --sign-in-again to sign in with a browser",
	hint.IdentityProvider: "check that --idp is an OpenID provider",
	hint.IDToken: "give --id-token-file or MCPARLEY_ID_TOKEN, " +
		"or add --sign-in-again to wait for a browser anyway",
	hint.StdioProxy: "give the host `mcparley proxy URL` as a stdio server instead: without --listen, mcparley signs in " +
		`itself. Or keep --listen, and add --header "Authorization: Bearer <token>"`,
	hint.Elicit:            "pass --elicit accept, decline or cancel, with --field KEY=TEXT for a form's values",
	hint.Fields:            "pass {value}",
	hint.Sample:            "pass --sample TEXT",
	hint.Roots:             "pass --root DIR",
	hint.Arguments:         "the tool needs {value}",
	hint.RequiredExtension: "add --with {value}",
	hint.MoreTools:         "a server may list more tools to a client with --with, --elicit, --sample or --root",
	hint.Filter:            "`mcparley log --filter` shows what a filter selects",
}

// advice puts a hint into words.
func advice(h hint.Hint) string {
	return strings.ReplaceAll(hintWords[h.Kind], "{value}", hintArguments(h))
}

// hintArguments returns a hint's value as the user would type it. What a server chose is quoted for the shell.
func hintArguments(h hint.Hint) string {
	switch h.Kind {
	case hint.Issuer:
		return shellquote.Join(cmp.Or(h.Value, "URL"))
	case hint.Fields:
		return examplePairs("--field ", rawjson.Value(h.Value))
	case hint.Arguments:
		return examplePairs("", rawjson.Value(h.Value))
	case hint.RequiredExtension:
		return extensionArgument(rawjson.Value(h.Value))
	}
	return h.Value
}

// examplePairs shows how to give values of some JSON types, as in "city=TEXT and days:=INTEGER".
func examplePairs(prefix string, types rawjson.Value) string {
	var pairs []string
	for key, jsonType := range types.Members() {
		pair := key + "=TEXT"
		if jsonType.Text() != "string" {
			pair = key + ":=" + strings.ToUpper(jsonType.Text())
		}
		pairs = append(pairs, prefix+shellquote.Join(pair))
	}
	return words.List(pairs)
}

// extensionArgument returns the value of --with for an object that holds one extension.
func extensionArgument(extension rawjson.Value) string {
	var argument string
	for id, settings := range extension.Members() {
		argument = catalog.Short(id)
		if settings.Len() > 0 {
			// With a space in it, the word gets quotes, which are easier to read than backslashes.
			argument += "=" + strings.Replace(string(settings.Compact()), "{", "{ ", 1)
		}
	}
	return shellquote.Join(argument)
}

// errorText returns an error's text with the advice for its hints, and the command that opens its recording.
func errorText(err error) string {
	text := hint.Wording(advice).Text(err)
	if recorded, ok := errors.AsType[*ops.RecordedError](err); ok {
		text += "\nTo see the attempt: mcparley open " + shellPath(recorded.Recording)
	}
	return text
}
