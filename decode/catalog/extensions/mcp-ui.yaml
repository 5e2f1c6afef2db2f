id: dev.mcpui/ui
title: MCP-UI
unconfirmed: true
link: https://mcpui.dev/
about: >-
  A forerunner of MCP Apps: a tool's result embeds a ui:// resource that holds HTML, a URL or a remote DOM.
  It has no identifier on the wire; this name is only mcparley's.
fallback: Other hosts see an ordinary embedded resource.
client:
  mustAdvertise: false
server:
  mustAdvertise: false
footprint:
  fields:
    - {method: tools/call, at: /result/content/*/resource/uri, startsWith: "ui://", passive: true}
