id: claude/channel
title: Claude channels
unconfirmed: true
about: The server pushes messages from a chat or another source into a Claude Code session. It is known only from other people's code.
fallback: Other hosts ignore the notifications.
underExperimental: true
client:
  mustAdvertise: false
footprint:
  notifications: [notifications/claude/channel]
