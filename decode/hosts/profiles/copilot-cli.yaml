id: copilot-cli
title: Copilot CLI
sources:
  measured: {basis: run, version: 1.0.102, date: 2026-12-29, link: docs/development/testing.md#measuring-hosts}
  sweep: {basis: run, version: 1.0.102, date: 2026-12-30, link: hostrig/sweep.sh}
recognize: {names: [copilot-cli], source: measured}
client:
  source: measured
  protocol: 2026-07-28
  fallback: 2025-11-25
  info: {name: copilot-cli, version: "1.0.102"}
  capabilities: {sampling: {}, elicitation: {form: {}, url: {}}}
refuses:
  # It takes any object as a tool. It parses a result as Codex does, and also decodes base64.
  - {what: malformed-list, at: [/resultType, /ttlMs, /cacheScope], when: [missing], effect: none, source: sweep}
  - {what: malformed-list, at: [/tools/*], effect: tool-lost, source: sweep}
  - {what: malformed-list, at: [/tools/*/**, /_meta], effect: none, source: sweep}
  - {what: malformed-list, when: [optional-null], effect: none, source: sweep}
  - {what: malformed-list, effect: server-lost, source: sweep}
  - {what: malformed-result, when: [optional-null], effect: none, source: sweep}
  - {what: malformed-result, at: [/content], when: [missing, is-null], effect: none, source: sweep}
  - {what: malformed-result, at: [/structuredContent], effect: none, source: sweep}
  - {what: malformed-result, at: [/content/*/type, /content/*/data], effect: call-fails, source: sweep}
  - {what: malformed-result, when: [missing, is-null, wrong-type], effect: call-fails, source: sweep}
  - {what: name-duplicate, effect: tool-lost, source: sweep}
limits:
  toolName: {max: 62, effect: none, note: "The name is shortened to 64, with its prefix.", source: measured}
  resultBytes: {max: 20000, effect: content-lost, note: It lies between 19 and 25 kB., source: sweep}
results: {prefers: both, structuredAlone: true, resourceLinks: false, savesLarge: true, source: measured}
viewOnlyTools: {hidden: false, source: measured}
environment:
  source: measured
  inherits: ["*"]
  withholds: [COPILOT_OFFLINE, COPILOT_PROVIDER_*]
