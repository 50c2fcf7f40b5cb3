"""What each command does within a turn on a project. `Resolver` is the way in."""
