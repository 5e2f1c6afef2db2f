id: io.modelcontextprotocol/skills
title: Skills
standing: official
link: https://github.com/modelcontextprotocol/ext-skills/blob/main/specification/stable/skills.mdx
about: The server publishes folders of instructions for agents, as resources with a manifest. Only the server advertises.
fallback: The client sees the files as ordinary resources.
eras: [modern]
client:
  mustAdvertise: false
server:
  settings:
    properties:
      directoryRead: {type: boolean}
footprint:
  methods:
    - {name: skills/list, cacheable: true}
    - {name: skills/get, cacheable: true}
    - {name: resources/directory/read, setting: directoryRead}
