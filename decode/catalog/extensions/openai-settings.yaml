id: openai/settings
title: OpenAI structured settings
link: https://github.com/openai/mcp-extensions/blob/main/docs/spec.md#structured-settings
about: The server names two of its tools, through which the host reads and changes the server's settings.
fallback: Other hosts see two ordinary tools.
underExperimental: true
client:
  mustAdvertise: false
server:
  settings:
    properties:
      readTool: {type: string}
      updateTool: {type: string}
