id: claude-code
title: Claude Code
sources:
  measured: {basis: run, version: 2.1.358, date: 2026-12-29, link: docs/development/testing.md#measuring-hosts}
  sweep: {basis: run, version: 2.1.358, date: 2026-12-30, link: hostrig/sweep.sh}
recognize: {names: [claude-code], source: measured}
client:
  source: measured
  protocol: 2026-07-28
  fallback: 2025-11-25
  info:
    name: claude-code
    title: Claude Code
    version: "2.1.358"
    description: Anthropic's agentic coding tool
    websiteUrl: https://claude.com/claude-code
  capabilities: {roots: {listChanged: true}, elicitation: {form: {}, url: {}}}
refuses:
  # It removes nulls from a list, checks each tool by itself, and drops only those that fail.
  - {what: malformed-list, at: [/resultType, /ttlMs, /cacheScope], when: [missing], effect: none, source: sweep}
  - {what: malformed-list, at: [/_meta], effect: server-lost, source: sweep}
  - {what: malformed-list, when: [optional-null], effect: none, source: sweep}
  - {what: malformed-list, at: [/tools/*/outputSchema/*/**], effect: none, source: sweep}
  - {what: malformed-list, at: [/tools/*/inputSchema/$schema], era: legacy, effect: none, source: sweep}
  - {what: malformed-list, at: [/tools/*/inputSchema/properties/*], effect: none, source: sweep}
  - {what: malformed-list, at: [/tools/*/**], effect: tool-lost, source: sweep}
  - {what: malformed-list, effect: server-lost, source: sweep}
  - {what: invalid-input-schema, at: [/$schema, /**/pattern], effect: none, source: sweep}
  - {what: invalid-input-schema, at: [/*], when: [is-null], effect: none, source: sweep}
  - {what: invalid-input-schema, effect: tool-lost, source: sweep}
  - {what: malformed-result, at: [/content], when: [missing], era: legacy, effect: none, source: sweep}
  - {what: malformed-result, effect: call-fails, source: sweep}
  - {what: structured-null, era: modern, effect: content-lost, source: sweep}
  - {what: output-missing, era: modern, effect: call-fails, source: measured}
  - {what: output-mismatch, era: modern, effect: call-fails, source: sweep}
  - {what: name-duplicate, effect: tool-lost, source: sweep}
  - {what: name-collision, effect: tool-lost, source: sweep}
limits:
  toolName: {max: 120, effect: tool-lost, note: "With its prefix, mcp__SERVER__, a name can have 128.", source: sweep}
  descriptionBytes: {max: 16384, effect: content-lost, source: measured}
  resultBytes: {max: 50000, effect: content-lost, note: It lies between 45 and 55 kB., source: sweep}
results: {prefers: structured, structuredAlone: true, resourceLinks: true, savesLarge: true, source: measured}
viewOnlyTools: {hidden: true, source: measured}
environment:
  source: measured
  inherits: ["*"]
  sets: {CLAUDECODE: "1", CLAUDE_PROJECT_DIR: "${cwd}"}
