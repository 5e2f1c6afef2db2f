id: opencode
title: opencode
sources:
  measured: {basis: run, version: 1.19.5, date: 2026-12-29, link: docs/development/testing.md#measuring-hosts}
  sweep: {basis: run, version: 1.19.5, date: 2026-12-30, link: hostrig/sweep.sh}
  api:
    basis: read
    version: unknown
    date: 2026-08-05
    link: https://github.com/makenotion/notion-mcp-server/issues/341
    note: It concerns the API of Anthropic, one of those that this host can use.
recognize: {names: [opencode], source: measured}
client:
  source: measured
  protocol: 2025-11-25
  info: {name: opencode, version: "1.19.5"}
  capabilities: {roots: {}}
refuses:
  # It parses with the TypeScript SDK 1, which refuses a whole message for one fault.
  # It drops an outputSchema that the SDK refuses, but one that passes must also compile.
  - {what: malformed-list, at: [/tools/*/outputSchema/**], effect: none, source: sweep}
  - {what: malformed-list, at: [/tools/*/inputSchema/$schema], effect: none, source: sweep}
  - {what: malformed-list, effect: server-lost, source: sweep}
  - what: invalid-output-schema
    at: [/properties/*/**/type, /properties/*/**/pattern, /properties/*/**/required]
    effect: server-lost
    source: sweep
  - {what: boolean-property, at: [/inputSchema/properties/*], effect: server-lost, source: measured}
  - {what: malformed-result, at: [/content], when: [missing], effect: none, source: sweep}
  - {what: malformed-result, effect: call-fails, source: sweep}
  - {what: output-missing, effect: call-fails, source: measured}
  - {what: output-mismatch, effect: call-fails, source: sweep}
  - {what: name-duplicate, effect: tool-lost, source: sweep}
  - {what: name-collision, effect: tool-lost, source: sweep}
  - {what: root-composition, at: [/inputSchema/*], effect: model-may-refuse, source: api}
limits:
  resultBytes: {max: 50000, effect: content-lost, note: "It cuts by lines, so one longer line is lost whole.", source: sweep}
results: {prefers: text, structuredAlone: true, resourceLinks: false, source: measured}
viewOnlyTools: {hidden: false, source: measured}
environment: {inherits: ["*"], source: measured}
