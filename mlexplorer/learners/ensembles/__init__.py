"""What forests and boosting share: a run that keeps each tree once, and their common settings and limits."""
