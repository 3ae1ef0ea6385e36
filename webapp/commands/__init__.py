"""The subcommands of `tahqiq`."""
