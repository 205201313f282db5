"""The players' screen over SSH. It shares no code with the app: each viewer is a `tracker watch` process."""
