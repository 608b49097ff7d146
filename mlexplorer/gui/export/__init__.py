"""Pictures of the views: still ones, and films of the timeline."""
