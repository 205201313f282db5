"""The players' screen over SSH. It shares no code with the app: each viewer is a `tracker watch` process.

- `server.serving` listens, and holds the limits on connections.
- `door` has the join code, the host key and the players' keys.
- `viewer.Viewer` joins one SSH session to one process on a pseudo-terminal.
"""
