id: gemini-cli
title: Gemini CLI
sources:
  measured: {basis: run, version: 0.72.0, date: 2026-12-29, link: docs/development/testing.md#measuring-hosts}
  sweep: {basis: run, version: 0.72.0, date: 2026-12-30, link: hostrig/sweep.sh}
recognize: {names: [gemini-cli-mcp-client], source: measured}
client:
  source: measured
  protocol: 2025-11-25
  info: {name: gemini-cli-mcp-client, version: "0.72.0"}
  capabilities: {roots: {listChanged: true}}
refuses:
  # It parses with the TypeScript SDK 1, which refuses a whole message for one fault.
  - {what: malformed-list, at: [/tools/*/inputSchema/$schema, /tools/*/outputSchema/$schema], effect: none, source: sweep}
  - {what: malformed-list, effect: server-lost, source: sweep}
  - {what: boolean-property, at: [/*/properties/*], effect: server-lost, source: sweep}
  - {what: malformed-result, at: [/content], when: [missing], effect: none, source: sweep}
  - {what: malformed-result, effect: call-fails, source: sweep}
  - {what: output-missing, effect: call-fails, source: measured}
  - {what: output-mismatch, effect: call-fails, source: sweep}
  - {what: name-duplicate, effect: tool-lost, source: sweep}
  - {what: name-collision, keeps: ".", effect: tool-lost, source: sweep}
  - {what: second-page, effect: tool-lost, source: sweep}
limits:
  toolName: {max: 57, effect: none, note: "The name is shortened to 63, with its prefix.", source: measured}
  resultBytes: {max: 40000, effect: content-lost, source: measured}
results: {prefers: text, structuredAlone: false, resourceLinks: true, source: measured}
viewOnlyTools: {hidden: false, source: measured}
environment:
  source: sweep
  inherits: ["*"]
  withholds: ["*KEY*", "*TOKEN*", "*SECRET*", "*PASSWORD*", "*AUTH*", "*CREDENTIAL*", "*PRIVATE*", "*CERT*"]
  sets: {GEMINI_CLI: "1"}
