"""The dialogs of a whole project: preparing the data, and writing it up."""
