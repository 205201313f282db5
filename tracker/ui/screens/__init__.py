"""The screens. `base.TrackerScreen` is what they share."""
