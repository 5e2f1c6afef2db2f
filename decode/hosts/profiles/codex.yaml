id: codex
title: Codex
sources:
  measured: {basis: run, version: 0.177.3, date: 2026-12-29, link: docs/development/testing.md#measuring-hosts}
  sweep: {basis: run, version: 0.177.3, date: 2026-12-30, link: hostrig/sweep.sh}
  windows:
    basis: read
    version: unknown
    date: 2026-12-30
    link: https://github.com/openai/codex/blob/004117425addd0791ce754587cca62a587cc577a/codex-rs/protocol/src/shell_environment.rs
    note: WINDIR is not in this commit's list, but in other copies of the file.
recognize: {names: [codex-mcp-client], source: measured}
client:
  source: measured
  protocol: 2026-07-28
  urlProtocol: 2025-06-18
  fallback: 2025-06-18
  info: {name: codex-mcp-client, title: Codex, version: "0.177.3"}
  capabilities:
    experimental: {codex/auth-change: {}}
    extensions: {codex/connection-lease: {}}
    elicitation: {form: {}, url: {}}
refuses:
  # Its parser takes null for an optional key, checks types but not formats, and refuses a whole message for one fault.
  - {what: malformed-list, at: [/resultType, /ttlMs, /cacheScope], when: [missing], effect: none, source: sweep}
  - {what: malformed-list, when: [optional-null, wrong-value], effect: none, source: sweep}
  - {what: malformed-list, at: [/tools/*/inputSchema/*/**, /tools/*/outputSchema/*/**], effect: none, source: sweep}
  - {what: malformed-list, at: [/tools/*/execution/**], effect: none, source: sweep}
  - {what: malformed-list, effect: server-lost, source: sweep}
  # Then it reads a few keywords of each inputSchema, and drops a tool for which that fails.
  - {what: invalid-input-schema, at: [/**/properties, /**/required], when: [is-null], effect: none, source: sweep}
  - what: invalid-input-schema
    at: [/**/properties, /**/properties/*, /**/required]
    effect: tool-lost
    source: sweep
  - {what: malformed-result, when: [optional-null], effect: none, source: sweep}
  - {what: malformed-result, at: [/content], when: [missing, is-null], effect: none, source: sweep}
  - {what: malformed-result, at: [/structuredContent], effect: none, source: sweep}
  - {what: malformed-result, at: [/content/*/type], effect: call-fails, source: sweep}
  - {what: malformed-result, when: [missing, is-null, wrong-type], effect: call-fails, source: sweep}
  - {what: name-duplicate, effect: tool-lost, source: sweep}
limits:
  resultBytes: {max: 12000, effect: content-lost, source: measured}
results: {prefers: structured, structuredAlone: true, resourceLinks: true, source: measured}
viewOnlyTools: {hidden: true, source: measured}
environment:
  source: sweep
  inherits: [HOME, LANG, LC_ALL, LOGNAME, PATH, SHELL, TERM, TMPDIR, TZ, USER]
windowsEnvironment:
  source: windows
  inherits: [
    APPDATA, COMSPEC, HOMEDRIVE, HOMEPATH, LOCALAPPDATA, PATH, PATHEXT, POWERSHELL, PROGRAMDATA, PROGRAMFILES,
    PROGRAMFILES(X86), PROGRAMW6432, PWSH, SHELL, SYSTEMDRIVE, SYSTEMROOT, TEMP, TMP, TMPDIR, USERDOMAIN, USERNAME,
    USERPROFILE, WINDIR]
