id: claude/channel/permission
title: Claude channel permissions
unconfirmed: true
about: Claude Code relays its permission prompts through a channel, and takes the verdicts from it. It is known only from other people's code.
fallback: The host asks for permission itself.
underExperimental: true
client:
  mustAdvertise: false
footprint:
  notifications: [notifications/claude/channel/permission*]
