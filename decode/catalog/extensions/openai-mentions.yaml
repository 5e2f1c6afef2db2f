id: openai/mentions
title: OpenAI mentions
link: https://github.com/openai/mcp-extensions/blob/main/docs/spec.md#composer-at-mentions
about: The server names a tool that the host searches with when its user types @.
fallback: Other hosts see an ordinary tool.
underExperimental: true
client:
  mustAdvertise: false
server:
  settings:
    properties:
      searchTool: {type: string}
