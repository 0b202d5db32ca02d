"""What every other package stands on: errors, limits, settings, progress and storage."""
