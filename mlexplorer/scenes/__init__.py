"""From a snapshot to the arrays that a view draws. No Qt: scenes are built on the training thread."""
